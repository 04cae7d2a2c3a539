"""Adding libraries to a workspace, and what each contributes."""
