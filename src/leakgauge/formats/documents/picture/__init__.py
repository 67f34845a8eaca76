"""PNG, JPEG and TIFF files, which come back with nothing but new pixels."""
