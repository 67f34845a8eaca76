connectives: de
place_words: avenida
