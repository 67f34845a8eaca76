name: Czech
