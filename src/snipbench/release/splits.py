"""Which split a validated task belongs to."""

from snipbench.records.tasks import Split, Task


def choose_split(task: Task, accepted: bool) -> Split:
    if not task.cases or task.strength is None or task.strength.weakness:
        return "weak"
    return "curated" if accepted or (task.intent_source == "rewritten" and not task.flags) else "mined"
