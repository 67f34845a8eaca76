organization_words: ag gmbh
place_words: strasse straße
