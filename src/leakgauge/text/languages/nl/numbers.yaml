spoken_digits: nul een twee drie vier vijf zes zeven acht negen
magnitudes: miljoen miljard
