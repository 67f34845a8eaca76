titles:
  sr: [announces_name, courtesy, abbreviation, local, identifying]
  sra: [announces_name, courtesy, abbreviation]
  srta: [announces_name, courtesy, abbreviation]
  señor: [announces_name, courtesy]
  señora: [announces_name, courtesy]
  señorita: [announces_name, courtesy]
  doña: [announces_name, courtesy]
  dña: [announces_name, courtesy, abbreviation]
  doctora: [announces_name, courtesy]
  don: [announces_name, courtesy, local, role, identifying]
  dra: [announces_name, part_of_name]
  profa: [announces_name, part_of_name]
academic_titles: Lic., Lcdo., Lcda., Ing.
particles:
  de: []
  del: []
  la: [identifying]
  las: [identifying]
  los: [identifying]
name_introductions: me llamo, mi nombre es, se llama, su nombre es, mi apellido es
spelling_context: apellido deletrea deletreo
not_names:
  cliente clientes director directora juez jueza ministro ministra paciente presidente presidenta señores
  usuario
organization_kinds:
  administración ayuntamiento clínica comisión consejo empresa escuela gobierno juzgado ministerio policía servicio
  universidad urgencias
not_logins: invitado
title_parts: lcda lcdo
