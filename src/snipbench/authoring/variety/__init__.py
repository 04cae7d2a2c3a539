"""Makes new inputs that resemble a task's examples. Standard library only: searches run it in the sandbox."""
