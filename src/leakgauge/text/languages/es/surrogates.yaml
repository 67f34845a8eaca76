connectives: de
organization_words: sa
place_words: avenida calle
