particles:
  bin: []
  binti: [identifying]
surname_particles: bin, binti
