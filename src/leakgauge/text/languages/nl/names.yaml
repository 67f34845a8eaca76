particles:
  de: []
  den: []
  der: []
  ten: [identifying]
  ter: [identifying]
  van: []
