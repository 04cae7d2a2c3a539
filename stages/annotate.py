"""Applies reviewers' edits and added cases, and flags doubtful intents."""

from snipbench.pipeline.stage import Stage, run_stage
from snipbench.records.decisions import read_decisions
from snipbench.records.tasks import Task
from snipbench.review.annotate import annotate


def main(stage: Stage) -> None:
    decisions = read_decisions(stage.workspace.annotation / "decisions")
    stage.process("wrap", Task, lambda task: annotate(task, decisions.pop(task.id, []), stage.catalog))
    stage.notes["decided_tasks_not_found"] = len(decisions)


if __name__ == "__main__":
    run_stage("annotate", main)
