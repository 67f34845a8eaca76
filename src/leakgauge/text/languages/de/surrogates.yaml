connectives: am an auf bei bis das dem den der des die für im in seit um und vom von vor zum zur
number_words:
  - zwei drei vier fünf sechs sieben acht neun
  - zehn elf zwölf dreizehn vierzehn fünfzehn
  - zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig
  - ersten zweiten dritten vierten fünften
related_words:
  - gestern heute morgen
  - tag monat jahr
  - tage wochen monate jahre
  - tagen wochen monaten jahren
  - frühjahr sommer herbst winter
  - anfang mitte ende
measure_words: alt alte alter ca etwa franken j jährig jährige jährigen jähriger minuten stunden uhr woche
organization_words:
  amt amtsgericht apotheke e gericht gruppe gymnasium institut kg klinik klinikum krankenhaus krankenkasse landgericht
  praxis sankt schule sparkasse stadt stiftung städtisches universität universitätsklinikum v verein versicherung
  zentrum
place_words:
  allee bad damm eg gasse haus kreis landkreis links markt og platz postfach rechts ring stock str top ufer weg whg
genders:
  - männlich, weiblich, divers
  - Mann, Frau, Person
  - Junge, Mädchen, Kind
nationalities:
  deutsch, französisch, griechisch, italienisch, kroatisch, niederländisch, österreichisch, polnisch, rumänisch,
  spanisch, syrisch, türkisch
religions: buddhistisch, evangelisch, jüdisch, katholisch, konfessionslos, muslimisch, orthodox
education: Abitur, Ausbildung, Bachelor, Diplom, Master, Promotion, Realschulabschluss
political_views: grün, konservativ, liberal, parteilos, sozialdemokratisch
