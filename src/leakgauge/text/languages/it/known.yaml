word_names:
  alba amato angelo bella bello bianca bianchi bianco chiara conti costa felice ferro fiore fontana forte franco gallo
  gioia grande grasso greco leone marina marino massimo monti neri piccolo ricci romano rosa rossi rosso russo serena
  sole stella verdi villa viola vittoria
determiners: mia mio molto sua suo uno
before_a_name: cara caro ciao gentile grazie saluti
after_a_name: chiede vuole
opening_names: certo spero vero
not_after_a_name: che
legal_forms: spa srl
