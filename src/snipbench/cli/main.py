"""The `snipbench` program: every group of commands under one name."""

from snipbench.cli import app, libraries, releases, scoring
from snipbench.cli import main as main

app.add_typer(libraries.app, name="library")
app.add_typer(releases.app)
app.add_typer(scoring.app)
