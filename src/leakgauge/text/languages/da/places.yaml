street_endings: vej gade
