street_endings: veien
