connectives: aan bij de en het om op sinds tot van vanaf voor
number_words:
  - twee drie vier vijf zes zeven acht negen
  - tien elf twaalf dertien veertien vijftien
  - twintig dertig veertig vijftig zestig zeventig tachtig negentig
related_words:
  - gisteren vandaag morgen
  - dag week maand jaar
  - dagen weken maanden jaren
  - lente zomer herfst winter
  - begin half eind
measure_words: duizend geleden jarig jarige miljoen minuten ongeveer oud uur
organization_words:
  apotheek b centrum gemeente groep hogeschool instituut kliniek medisch nv praktijk rechtbank sint stichting
  universitair universiteit v vereniging vof ziekenhuis
place_words: bus gracht hs kade laan markt plein postbus provincie straat verdieping weg
genders:
  - mannelijk, vrouwelijk, non-binair
  - man, vrouw, persoon
  - jongen, meisje, kind
nationalities: Belgische, Duitse, Franse, Italiaanse, Marokkaanse, Nederlandse, Poolse, Spaanse, Surinaamse, Turkse
religions: atheïst, boeddhist, hindoe, joods, katholiek, moslim, protestant
education: havo, hbo, master, mbo, vmbo, vwo
political_views: christendemocraat, conservatief, liberaal, progressief, socialist
