"""The author and validate stages: test cases, and proof of their worth."""
