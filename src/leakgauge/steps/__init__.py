"""One folder for each step of the DAG. No step imports another."""
