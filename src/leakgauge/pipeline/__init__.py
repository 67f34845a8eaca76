"""The steps and their order, under Prefect and in the Python API alike."""
