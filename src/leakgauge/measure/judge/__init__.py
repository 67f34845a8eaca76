"""The judges, which list the sensitive values of the original text without seeing the detections."""
