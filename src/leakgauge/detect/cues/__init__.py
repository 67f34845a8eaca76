"""Values that the words before or above them announce: `passport no. X123`, `"city": "Leeds"`, a table's column."""
