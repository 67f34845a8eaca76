titles:
  herr: [announces_name]
  frau: [announces_name]
particles:
  der: []
  von: []
