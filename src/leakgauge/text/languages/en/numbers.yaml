spoken_digits: zero oh one two three four five six seven eight nine double triple
currencies: dollars euros euro rupees yen yuan francs kronor kroner zlotys liras pesos roubles rubles
magnitudes: thousand million billion lakh crore
