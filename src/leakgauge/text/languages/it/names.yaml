particles:
  da: []
  de: []
  del: []
  della: []
  di: []
