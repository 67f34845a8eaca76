word_names:
  aimé ange blanc blanche bois bon boucher boulanger brun chevalier claire clément constant désiré fontaine fort gros
  juste léger marchand marine mercier meunier moulin noir olivier parent petit pierre prudence roux roy sens tour
  victoire
determiners: ma mon sa son très un une
before_a_name: bonjour cher chère cordialement merci salut
before_a_place: à
after_a_name: demande dit souhaite veut
legal_forms: sarl sas
