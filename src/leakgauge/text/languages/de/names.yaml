titles:
  herr: [announces_name, courtesy]
  herrn: [announces_name, courtesy]
  frau: [announces_name, courtesy]
  fräulein: [announces_name, courtesy]
  frl: [announces_name, courtesy, abbreviation]
  hr: [announces_name, courtesy, abbreviation, local, role, identifying]
  fr: [announces_name, courtesy, abbreviation, local, role, identifying]
  doktor: [announces_name, courtesy, local]
  dres: [announces_name, part_of_name]
academic_titles:
  Priv.-Doz., Priv. Doz., Univ.-Prof., Univ. Prof., Dipl.-Ing., Dipl.-Med., Dipl.-Psych., Dipl.-Kfm., Doz., PD, DDr.,
  Mag., Prim., Ing.
title_additions: med., dent., vet., univ., phil., jur., iur., habil., rer., nat., pol., h.c., h. c., mult., sc., -Ing.
particles:
  der: []
  von: []
name_introductions: mein name ist, ich heiße, ich heisse, er heißt, sie heißt, mein nachname ist, mein vorname ist
spelling_context: nachname buchstabiert buchstabiere
not_names:
  kollege kollegen kollegin kolleginnen kundin patientin doktor vorsitzende vorsitzender präsident
  präsidentin bürgermeister bürgermeisterin oberarzt oberärztin chefarzt unbekannt
organization_kinds:
  abteilung ambulanz amtsgericht behörde firma gemeinde gericht klinik klinikum krankenhaus krankenkasse landgericht
  ministerium notaufnahme polizei praxis regierung schule universität unternehmen
not_logins: gast
title_parts: ddr dipl doz habil iur kfm med mult priv psych rer univ
