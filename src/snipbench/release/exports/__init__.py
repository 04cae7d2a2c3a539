"""A release in other harnesses' forms."""
