"""The extract and wrap stages: from threads to functions."""
