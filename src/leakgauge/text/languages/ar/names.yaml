particles:
  al: [identifying]
  bin: []
  el: [identifying]
  ibn: []
surname_particles: bin, bint, ibn
