"""Brings existing translations into the memory: repaired, checked, and the best of several."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from statistics import fmean

from snipbench.pipeline.cache import Cache
from snipbench.pipeline.params import Params
from snipbench.pipeline.progress import warn
from snipbench.pipeline.workspace import Workspace
from snipbench.records.files import read_yaml
from snipbench.translation.checks import Checks
from snipbench.translation.masking import prose
from snipbench.translation.meaning import Meaning
from snipbench.translation.memory import Entry, memory_folder, read_entries, write_entries
from snipbench.translation.repair import repair

Tally = dict[tuple[str, str], Counter[str]]
"""By direction, how many intents are `usable` and how many `held`."""


def import_translations(workspace: Workspace, entries: Iterable[Entry]) -> tuple[Path, Tally]:
    """Keeps one entry for each intent and language. One that fails the checks is there for reviewers."""
    params = read_yaml(workspace.params, Params).translate
    path, checks = memory_folder(workspace) / "imported.jsonl", Checks(params)
    kept = defaultdict(list)
    for entry in read_entries(path):
        kept[entry.key()].append(entry)
    rivals = defaultdict(list)
    with closing(Cache(workspace.state / "translate.sqlite")) as cache:
        meaning = Meaning(params.meaning_model, cache)
        for entry in meaning.measured([repaired(entry) for entry in entries]):
            rivals[entry.key()].append(entry)
    if not meaning.is_on:
        warn("meaning is not checked, which takes the `meaning` extra and `translate.meaning_model`.")
    tally: Tally = defaultdict(Counter)
    for key, new in rivals.items():
        sources = {entry.source for entry in new}
        earlier = [entry for entry in kept[key] if entry.by == "engine" and entry.source not in sources]
        best = best_of([*new, *earlier], checks)
        kept[key] = [*(entry for entry in kept[key] if entry.by != "engine"), best]
        tally[key[0], key[2]]["held" if checks.fault(best) else "usable"] += 1
    write_entries(path, (entry for key in sorted(kept) for entry in kept[key]))
    return path, dict(sorted(tally.items()))


def best_of(entries: list[Entry], checks: Checks) -> Entry:
    """Of those that pass, the closest to the intent and to its rivals, since systems seldom err alike."""
    distinct = list(dict.fromkeys(entries))
    is_measured = all(entry.similarity is not None for entry in distinct)

    def merit(entry: Entry) -> tuple[bool, float, str]:
        others = [_overlap(entry.text, other.text) for other in distinct if other is not entry]
        similarity = (entry.similarity or 0) if is_measured else 0
        return not checks.fault(entry), similarity + fmean(others or [0]) / 2, entry.source

    return max(distinct, key=merit)


def repaired(entry: Entry) -> Entry:
    return entry.model_copy(update={"text": repair(entry.from_text, entry.text, entry.language)})


def _overlap(first: str, second: str) -> float:
    """The share of three-letter runs that two texts have in common."""
    texts = (prose(text).casefold() for text in (first, second))
    one, other = ({text[at : at + 3] for at in range(len(text))} for text in texts)
    return len(one & other) / (len(one | other) or 1)
