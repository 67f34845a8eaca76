"""The Python API: the same steps as the flows run, without Prefect."""
