titles:
  sr: [announces_name, courtesy, abbreviation, local, identifying]
  sra: [announces_name, courtesy, abbreviation]
  srta: [announces_name, courtesy, abbreviation]
  senhor: [announces_name, courtesy]
  senhora: [announces_name, courtesy]
  doutor: [announces_name, courtesy]
  doutora: [announces_name, courtesy]
  dona: [announces_name, courtesy, local, role, identifying]
  dra: [announces_name, part_of_name]
  profa: [announces_name, part_of_name]
academic_titles: Dr.ª, Drª, Prof.ª, Profª, Eng.º, Eng.ª
particles:
  da: []
  de: []
  das: [identifying]
  dos: [identifying]
name_introductions: meu nome é, chamo-me, me chamo, chama-se, se chama, seu nome é
spelling_context: sobrenome soletra soletrar
not_names:
  cliente desembargador diretor diretora juiz juíza ministro ministra paciente presidente relator relatora senhores
organization_kinds:
  câmara clínica comissão conselho empresa escola governo ministério polícia prefeitura serviço universidade
not_logins: convidado
