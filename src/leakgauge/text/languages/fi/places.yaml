street_endings: katu
