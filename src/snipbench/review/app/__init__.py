"""The review app: `snipbench review`."""
