"""Runs untrusted code in the sandbox, and compares what it did."""
