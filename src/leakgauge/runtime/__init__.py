"""What every step runs on, under Prefect and in the Python API alike."""
