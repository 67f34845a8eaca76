titles:
  sr: [identifying]
  sra: [announces_name]
particles:
  da: []
  das: [identifying]
  de: []
  dos: [identifying]
