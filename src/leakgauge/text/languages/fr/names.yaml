titles:
  mme: [announces_name, courtesy, abbreviation]
  mlle: [announces_name, courtesy, abbreviation]
  monsieur: [announces_name, courtesy]
  madame: [announces_name, courtesy]
  mademoiselle: [announces_name, courtesy]
  docteur: [announces_name, courtesy]
  professeur: [announces_name, courtesy]
  maître: [announces_name, courtesy]
  m: [announces_name, courtesy, abbreviation, local, role, identifying]
  pr: [announces_name, part_of_name]
particles:
  de: []
  du: []
  des: [identifying]
  la: [identifying]
  le: [identifying]
name_introductions: je m'appelle, mon nom est, il s'appelle, elle s'appelle, je me nomme, je soussigné, je soussignée
spelling_context: épelle épeler épelé
not_names:
  cliente collègue confrère consœur directeur directrice juge madame mesdames messieurs ministre monsieur patiente
  préfet président présidente
organization_kinds:
  clinique conseil cour école entreprise gouvernement hôpital mairie ministère préfecture société université urgences
not_logins: invité
