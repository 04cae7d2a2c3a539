"""Gives each intent its translations from the memory in annotation/translations."""

from snipbench.pipeline.stage import Stage, run_stage
from snipbench.records.tasks import Task
from snipbench.translation.memory import read_memory
from snipbench.translation.translator import Translator


def main(stage: Stage) -> None:
    memory = read_memory(stage.workspace.annotation / "translations")
    translator = Translator(memory, stage.params.translate.languages)
    stage.process("annotate", Task, translator.translate)
    stage.notes.update(translator.counts)


if __name__ == "__main__":
    run_stage("translate", main)
