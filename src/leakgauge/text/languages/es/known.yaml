word_names:
  alba alegre amparo bello blanca blanco bravo bueno calle calvo campo campos casa castillo clara consuelo cruz delgado
  dolores domingo esperanza estrella flor flores franco fuentes guerra justo león luna luz mar marco mayor mesa montes
  moreno nieves paz pilar prado real rey reyes rico rocío rosa rosario rubio ríos salvador santos sierra sol soledad
  torres valle victoria ángel
determiners: mi muy su un una
before_a_name: estimada estimado gracias hola saludos
before_a_place: desde en
after_a_name: dice dijo llamó pide quiere
opening_names: bueno claro seguro
not_after_a_name: que
mailboxes: contacto
legal_forms: sa sl
