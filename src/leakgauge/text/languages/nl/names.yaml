titles:
  dhr: [announces_name, courtesy, abbreviation]
  mevr: [announces_name, courtesy, abbreviation]
  mevrouw: [announces_name, courtesy]
  meneer: [announces_name, courtesy]
  mijnheer: [announces_name, courtesy]
  mejuffrouw: [announces_name, courtesy]
  dokter: [announces_name, courtesy]
  heer: [announces_name, courtesy, local, role, identifying]
  mw: [announces_name, courtesy, abbreviation, local, role, identifying]
  drs: [announces_name, part_of_name]
academic_titles: drs., Ir., ir., ing.
particles:
  de: []
  den: []
  der: []
  van: []
  het: [identifying]
  ten: [identifying]
  ter: [identifying]
name_introductions: mijn naam is, ik heet, hij heet, zij heet, mijn achternaam is
spelling_context: achternaam gespeld
not_names: burgemeester collega directeur klant mevrouw patiënt voorzitter
organization_kinds:
  afdeling bedrijf commissie gemeente kliniek ministerie overheid politie rechtbank regering universiteit ziekenhuis
not_logins: gast
