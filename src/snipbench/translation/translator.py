"""Gives a task its intent in the other languages."""

from collections import Counter
from collections.abc import Iterable

from snipbench.pipeline.progress import warn
from snipbench.records.tasks import Task
from snipbench.records.translations import TaskTranslations, Translation
from snipbench.translation.checks import fault
from snipbench.translation.memory import Memory


class Translator:
    def __init__(self, memory: Memory, languages: Iterable[str]):
        self._memory, self._languages = memory, list(dict.fromkeys(languages))
        self.counts = Counter(translated=0, missing=0, refused=0)
        """One count for each task and target language."""

    def translate(self, task: Task) -> TaskTranslations:
        translations = {}
        for language in self._languages:
            if language != task.language and (best := self._best(task, language)):
                translations[language] = best
        return TaskTranslations(id=task.id, origin=task.origin, translations=translations)

    def _best(self, task: Task, language: str) -> Translation | None:
        candidates = self._memory.find(task.language, task.intent, language)
        for candidate in candidates:
            if not (cause := fault(task.intent, candidate.text)):
                self.counts["translated"] += 1
                return candidate
            warn(f"{task.id}: the {language} translation from {candidate.source} is not used: {cause}")
        self.counts["refused" if candidates else "missing"] += 1
        return None
