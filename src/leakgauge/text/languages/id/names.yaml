particles:
  bin: []
  binti: [identifying]
