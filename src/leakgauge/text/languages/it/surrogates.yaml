place_words: via
