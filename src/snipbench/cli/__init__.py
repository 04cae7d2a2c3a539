"""The command line. Commands import their work late, so that `--help` is quick."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from snipbench.cli import translations

app = typer.Typer(
    help="Turns StackOverflow posts into an execution-based benchmark, and scores models on it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
app.add_typer(translations.app, name="translations")


class SuiteChoice(StrEnum):
    full = "full"
    original = "original"


class ReviewerKind(StrEnum):
    person = "person"
    model = "model"


@app.command()
def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The workspace: a new folder, or one that holds none yet.")
    ],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE",
            help="Files, folders, or the downloads odex, conala and mconala. With none, the embedded sample.",
        ),
    ] = None,
) -> None:
    """Make a workspace, with a copy of the sources."""
    from snipbench.cli.init import make_workspace

    make_workspace(folder, sources or [])


@app.command()
def build() -> None:
    """Build this workspace's release, redoing only what changed."""
    from snipbench.cli.build import build_release

    build_release(Path.cwd())


@app.command()
def review(
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who decides. Default: Git's user.name, or your login.")
    ] = None,
    by: Annotated[ReviewerKind, typer.Option(help="What the reviewer is.")] = ReviewerKind.person,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1; 0 is any free one.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the app in your browser.")] = True,
) -> None:
    """Review this workspace's tasks in a local web app."""
    from snipbench.cli.review import serve_review

    serve_review(Path.cwd(), reviewer, by.value, port, browser)


@app.command()
def score(
    release: Annotated[Path, typer.Argument(metavar="RELEASE", help="A release folder.")],
    samples: Annotated[
        Path,
        typer.Argument(metavar="SAMPLES", help="A JSONL file with a task_id and a completion on each line."),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for results.jsonl, summary.json and report.html.")
    ],
    suite: Annotated[
        SuiteChoice, typer.Option(help="All tests, or only those imported with a task.")
    ] = SuiteChoice.full,
    workers: Annotated[
        int, typer.Option(metavar="N", min=0, help="Sandboxes at work at once; 0 is one per core.")
    ] = 0,
    k: Annotated[
        list[int] | None,
        typer.Option(
            "--k", "-k", metavar="K", min=1, help="The k of pass@k; repeat for several. Default: 1, 10, 100."
        ),
    ] = None,
    allow_unconfined: Annotated[
        bool, typer.Option("--allow-unconfined", help="Run samples even where they cannot be confined.")
    ] = False,
) -> None:
    """Give each sample a verdict, and compute pass@k."""
    from snipbench.cli.tables import print_scores
    from snipbench.scoring.score import score as score_samples

    summary = score_samples(
        release,
        samples,
        out,
        suite=suite.value,
        workers=workers,
        ks=k or (1, 10, 100),
        allow_unconfined=allow_unconfined,
    )
    print_scores(summary, out)


@app.command()
def sandbox() -> None:
    """Show how this machine confines untrusted code. Fails if it cannot."""
    import platform

    from snipbench.cli.tables import print_protection
    from snipbench.execution.environments import find_interpreter
    from snipbench.execution.runner import probe_protection

    print_protection(probe_protection(find_interpreter(platform.python_version())).as_json())


def main() -> None:
    from snipbench.pipeline.progress import plain_errors

    # A file's name need not be valid in the terminal's encoding.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with plain_errors():
        app()
