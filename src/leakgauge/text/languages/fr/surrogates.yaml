connectives: à au aux d de depuis des du en entre et l la le les sur
number_words:
  - deux trois quatre cinq six sept huit neuf
  - dix onze douze treize quatorze quinze
  - vingt trente quarante cinquante soixante
related_words:
  - hier demain
  - jour mois an
  - jours semaines ans
  - printemps été automne hiver
  - début fin
measure_words: âgé âgée année années environ h heures il mille millions semaine
organization_words:
  association banque cabinet caisse chu clinique collège école fondation groupe hôpital hospitalier institut lycée
  mairie pharmacie sainte sarl sas société universitaire université
place_words: allée appt bât bd bis cedex chemin cours étage impasse quai résidence saint sainte ter
cities:
  Agen, Albi, Amiens, Angers, Annecy, Arles, Arras, Auxerre, Avignon, Bayonne, Beauvais, Besançon, Blois, Bordeaux,
  Bourges, Brest, Caen, Calais, Chambéry, Chartres, Cholet, Colmar, Dijon, Évreux, Grenoble, Laval, Lille, Limoges,
  Lorient, Lyon, Marseille, Metz, Montpellier, Mulhouse, Nantes, Nevers, Nîmes, Niort, Orléans, Pau, Perpignan,
  Poitiers, Quimper, Reims, Rennes, Rouen, Strasbourg, Toulon, Toulouse, Troyes, Vannes
genders:
  - masculin, féminin, non binaire
  - homme, femme, personne
  - garçon, fille, enfant
nationalities:
  algérienne, allemande, belge, canadienne, espagnole, française, italienne, marocaine, portugaise, sénégalaise, suisse
religions: agnostique, athée, bouddhiste, catholique, juive, musulmane, protestante
education: baccalauréat, BTS, CAP, doctorat, licence, master
political_views: centriste, écologiste, gaulliste, libéral, socialiste
