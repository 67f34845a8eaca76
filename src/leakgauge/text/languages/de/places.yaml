street_endings: straße strasse str. weg platz allee gasse ufer
post_boxes: postfach
