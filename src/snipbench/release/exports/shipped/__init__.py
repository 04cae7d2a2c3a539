"""Files that exports carry. They run without snipbench, on the Python of the tasks."""
