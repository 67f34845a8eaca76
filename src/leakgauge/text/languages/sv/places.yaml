street_endings: gatan vägen
