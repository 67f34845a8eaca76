before_a_private_name:
  mi chiamo, nome è, io sono, firmato, sottoscritto, sottoscritta, ciao, buongiorno, gentile, caro, cara, grazie,
  saluti, signor, signore, signora, sig, sig.ra, paziente, cliente, inquilino, dipendente, collega, vicino, vicina,
  figlio, figlia, marito, moglie, madre, padre, fratello, sorella, zio, zia, appuntamento con
after_a_private_name: per favore, puoi, grazie, ed io, è mio, è mia, residente
own_possessives: mio mia nostro nostra
admiring_words: preferito preferita eroe idolo
private_belongings: appuntamento conto fattura indirizzo ordine telefono
third_possessives: suo sua
offices: presidente re regina imperatore papa
birth_links: è nato nata nacque il nel
