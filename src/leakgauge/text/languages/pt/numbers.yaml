spoken_digits: zero um dois três quatro cinco seis meia sete oito nove
magnitudes: milhões
