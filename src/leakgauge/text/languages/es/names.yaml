titles:
  sr: [identifying]
  sra: [announces_name]
particles:
  de: []
  del: []
  la: [identifying]
