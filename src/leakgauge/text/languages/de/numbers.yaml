spoken_digits: null eins zwei zwo drei vier fünf sechs sieben acht neun
magnitudes: mio mrd
