spoken_digits: zéro un deux trois quatre cinq six sept huit neuf
magnitudes: millions milliards
