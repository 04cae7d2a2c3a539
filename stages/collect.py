"""Reads dataset/sources into threads, pairs and imported tasks."""

from snipbench.pipeline.stage import Stage, run_stage
from snipbench.sources.folder import read_folder
from snipbench.sources.source import Dropped


def main(stage: Stage) -> None:
    library_tags = [tag for library in stage.catalog.libraries.values() for tag in library.tags]
    for row in read_folder(stage.workspace.sources, stage.params.collect.tags + library_tags, stage.notes):
        if isinstance(row, Dropped):
            stage.drop(row, row.reason, row.detail)
        else:
            stage.keep(row)


if __name__ == "__main__":
    run_stage("collect", main)
