"""Authoring's jobs inside the sandbox. They cannot import the host's packages."""
