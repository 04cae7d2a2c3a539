"""The code inside the sandbox. It runs in the tasks' environments, so it needs only the standard library."""
