"""The release stage: the benchmark's folder."""
