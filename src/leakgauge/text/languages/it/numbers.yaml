spoken_digits: zero uno due tre quattro cinque sei sette otto nove
magnitudes: milioni miliardi
