"""Cut the input's records into batches."""
