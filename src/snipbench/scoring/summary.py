"""pass@k, overall and by group."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from snipbench.records.tasks import Task

_GROUPS: dict[str, Callable[[Task], str]] = {
    "split": lambda task: str(task.split),
    "language": lambda task: task.language,
    "domain": lambda task: "open" if task.libraries else "closed",
}


def pass_at_k(samples: int, passed: int, k: int) -> float:
    """The chance that k of the samples, drawn without replacement, hold one that passes."""
    return 1 - math.comb(samples - passed, k) / math.comb(samples, k)


def summarise(tasks: dict[str, Task], verdicts: dict[str, Counter[str]], ks: Iterable[int]) -> dict[str, Any]:
    """`verdicts` counts each task's samples. Those that met a fault of ours count for nothing."""
    judged = {name: counts.total() - counts["environment_error"] for name, counts in verdicts.items()}
    scored = [tasks[name] for name, count in judged.items() if count]
    fewest = min((judged[task.id] for task in scored), default=0)
    usable = [k for k in sorted(set(ks)) if k <= fewest]

    def scores(group: list[Task]) -> dict[str, Any]:
        row: dict[str, Any] = {"tasks": len(group), "samples": sum(judged[task.id] for task in group)}
        for k in usable if group else []:
            row[f"pass@{k}"] = fmean(
                pass_at_k(judged[task.id], verdicts[task.id]["passed"], k) for task in group
            )
        return row

    by = {}
    for name, group_of in _GROUPS.items():
        groups = defaultdict(list)
        for task in scored:
            groups[group_of(task)].append(task)
        by[name] = {value: scores(groups[value]) for value in sorted(groups)}
    total = sum(verdicts.values(), Counter[str]())
    unsampled = [name for name in tasks if name not in verdicts]
    notes = []
    if left_out := [f"pass@{k}" for k in sorted(set(ks)) if k > fewest]:
        notes.append(f"No {' or '.join(left_out)}: it needs k samples of each task, and one has {fewest}.")
    if unsampled:
        notes.append(f"{len(unsampled)} of {len(tasks)} tasks have no sample, and count in no score.")
    if total["environment_error"]:
        count = total["environment_error"]
        notes.append(f"{count} samples could not be judged, and count in no score. results.jsonl says why.")
    return {
        "headline": scores([task for task in scored if task.split == "curated"]),
        "all": scores(scored),
        "by": by,
        "verdicts": dict(sorted(total.items())),
        "tasks_without_samples": unsampled,
        "notes": notes,
    }
