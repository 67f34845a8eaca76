connectives: al alle da dal degli dei del della delle di e il la nel tra
number_words:
  - due tre quattro cinque sei sette otto nove
  - dieci undici dodici tredici quattordici quindici
  - venti trenta quaranta cinquanta sessanta settanta ottanta novanta
related_words:
  - ieri oggi domani
  - giorno mese anno
  - giorni settimane mesi anni
  - primavera estate autunno inverno
measure_words: circa enne età fa mila milioni minuti ore settimana
organization_words:
  associazione azienda banca centro clinica comune farmacia fondazione gruppo istituto liceo ospedale p policlinico r s
  san santa scuola snc spa srl studio tribunale università
place_words: corso int interno largo piano piazza piazzale provincia scala strada viale vicolo
genders:
  - maschile, femminile, non binario
  - uomo, donna, persona
nationalities: albanese, cinese, francese, italiana, marocchina, rumena, spagnola, svizzera, tedesca, ucraina
religions: agnostica, atea, buddista, cattolica, ebraica, musulmana, ortodossa
education: diploma, dottorato, laurea, laurea magistrale, licenza media, master
political_views: ambientalista, centrista, liberale, progressista, socialista
