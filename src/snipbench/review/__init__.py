"""The annotate stage, and reviewers' decisions."""
