word_names:
  alt arm bauer berg braun burg ernst essen fest frei frisch früh gross groß grün gut halle herbst hoch hof jung klar
  klein klug kurz lang lange leer mann neu reich rot sauer scharf schnell schwarz schön sommer stark süß weil weiss weiß
  wenig wohl
determiners: ein eine einem einen einer kein keine mein meine sehr zu
before_a_name: danke gruß grüße hallo liebe lieber
before_a_place: aus nach
before_a_month: ab anfang bis ende im mitte seit
after_a_name: fragt meldet ruft sagt schreibt
opening_names: essen kann lang soll weiß will
not_after_a_name: du er es ich sie wir
mailboxes: kontakt
legal_forms: ag ev gmbh kg ug
