"""Finds inputs for each task, and records what its reference does with them."""

from functools import partial

from snipbench.authoring.author import author
from snipbench.authoring.siblings import Siblings
from snipbench.authoring.trials import TRIAL_JOBS
from snipbench.pipeline.sandboxed import process_in_sandbox
from snipbench.pipeline.stage import Stage, run_stage
from snipbench.records.libraries import read_pins
from snipbench.records.tasks import Task


def main(stage: Stage) -> None:
    params = stage.params.author
    step = partial(author, params=params, tools=read_pins(stage.workspace.annotation / "search-tools.lock"))
    tasks = map(Siblings(stage.read("annotate", Task)).attach, stage.read("annotate", Task))
    for task in process_in_sandbox(stage, tasks, stage.count("annotate"), step, step.keywords, TRIAL_JOBS):
        stage.notes.update(f"cases_{case.source}" for case in task.cases)


if __name__ == "__main__":
    run_stage("author", main)
