"""The collect stage: reads posts and other datasets."""
