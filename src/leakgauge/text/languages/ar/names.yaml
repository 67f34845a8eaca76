particles:
  al: [identifying]
  bin: []
  el: [identifying]
  ibn: []
