spoken_digits: cero uno dos tres cuatro cinco seis siete ocho nueve
magnitudes: millones
