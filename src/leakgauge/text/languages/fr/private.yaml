before_a_private_name:
  m'appelle, nom est, je suis, ici, signé, bonjour, bonsoir, salut, cher, chère, merci, cordialement, monsieur, madame,
  mme, mlle, patient, patiente, client, cliente, locataire, salarié, salariée, collègue, voisin, voisine, fils, fille,
  mari, épouse, mère, père, frère, sœur, oncle, tante, contacter, contactez, appelez, rendez-vous avec
after_a_private_name: à l'appareil, pouvez-vous, peux-tu, merci, et moi, est mon, est ma, domicilié, domiciliée
own_possessives: mon ma mes notre nos votre
admiring_words: préféré préférée héros idole
private_belongings: adresse commande compte dossier facture téléphone
third_possessives: son sa
offices: président présidente roi reine empereur pape général
birth_links: est né née le en
