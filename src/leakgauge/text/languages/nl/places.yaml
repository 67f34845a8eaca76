street_endings: straat weg laan gracht plein
post_boxes: postbus
