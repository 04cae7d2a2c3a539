"""Verdicts and pass@k for models' samples."""
