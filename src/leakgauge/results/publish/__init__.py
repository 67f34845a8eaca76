"""Write what a run leaves behind."""
