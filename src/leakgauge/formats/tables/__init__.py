"""What all file formats share: rows, column names, cell values and the layout of the output."""
