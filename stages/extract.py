"""Takes an intent and its snippets from each thread. Imported pairs and tasks pass through."""

from snipbench.mining.extract import extract
from snipbench.pipeline.stage import ANY_ROW, Stage, run_stage
from snipbench.records.posts import Pair, Thread
from snipbench.records.tasks import Task


def main(stage: Stage) -> None:
    def step(row: Thread | Pair | Task) -> Pair | Task:
        return extract(row, stage.params.extract) if isinstance(row, Thread) else row

    stage.process("collect", ANY_ROW, step)


if __name__ == "__main__":
    run_stage("extract", main)
