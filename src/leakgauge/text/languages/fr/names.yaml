titles:
  mme: [announces_name]
  mlle: [announces_name]
particles:
  de: []
  du: []
  la: [identifying]
  le: [identifying]
