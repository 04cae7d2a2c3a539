"""The command line. Commands import their work late, so that `--help` is quick."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Turns StackOverflow posts into an execution-based benchmark, and scores models on it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class SuiteChoice(StrEnum):
    full = "full"
    original = "original"


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="Files, folders, or odex, conala, mconala. None: the sample."
        ),
    ] = None,
) -> None:
    """Make a workspace."""
    from snipbench.cli.init import make_workspace

    make_workspace(folder, sources or [])


@app.command()
def build() -> None:
    """Build this workspace's release, redoing only what changed."""
    from snipbench.cli.build import build_release

    build_release(Path.cwd())


@app.command()
def score(
    release: Annotated[Path, typer.Argument(help="A release folder.")],
    samples: Annotated[Path, typer.Argument(help="JSONL with task_id and completion.")],
    out: Annotated[Path, typer.Option(help="The folder for results.jsonl, summary.json and report.html.")],
    suite: Annotated[SuiteChoice, typer.Option(help="original runs only imported tests.")] = SuiteChoice.full,
    workers: Annotated[int, typer.Option(min=0, help="0 is one per core.")] = 0,
    k: Annotated[
        list[int] | None, typer.Option("--k", "-k", min=1, help="For pass@k; repeat it. Default: 1, 10, 100.")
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

    with plain_errors():
        app()
