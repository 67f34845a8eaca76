name: Galician
