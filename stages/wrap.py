"""Makes a function of each snippet. Imported tasks already are functions."""

from snipbench.mining.wrap import wrap_pair
from snipbench.pipeline.stage import ANY_ROW, Stage, run_stage
from snipbench.records.base import Row
from snipbench.records.posts import Pair


def main(stage: Stage) -> None:
    def step(row: Row) -> Row:
        if isinstance(row, Pair):
            return wrap_pair(row, stage.catalog, max_arguments=stage.params.wrap.max_arguments)
        return row

    stage.process("extract", ANY_ROW, step)


if __name__ == "__main__":
    run_stage("wrap", main)
