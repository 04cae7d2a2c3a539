"""The figures of docs/translations.md. TASKS is a release's tasks.jsonl, or what a stage kept.

    python benchmarks/translation.py apertium TASKS
    python benchmarks/translation.py hf TASKS --model google/flan-t5-base --sample es=34 en=8
    python benchmarks/translation.py import TASKS --translated ../shared/data/mconala-translations \
        --originals ../shared/data/mconala
    python benchmarks/translation.py meaning

`--meaning` adds the meaning check, and `--show` prints 30 passing translations to read. Readings are in
data/translation_readings.jsonl, by a hash of the intent and its translation, so they lapse if either changes.
"""

import argparse
from collections import Counter, defaultdict
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path
from statistics import median

from snipbench.pipeline.cache import Cache
from snipbench.pipeline.params import Params
from snipbench.pipeline.workspace import template
from snipbench.records.base import digest
from snipbench.records.files import read_json_lines, read_jsonl, read_yaml
from snipbench.records.intents import code_spans
from snipbench.records.tasks import Task
from snipbench.translation.checks import Checks
from snipbench.translation.importing import best_of, repaired
from snipbench.translation.machine import Machine
from snipbench.translation.meaning import Meaning
from snipbench.translation.memory import Memory, memory_folder, read_entries
from snipbench.translation.published import Layout, read_published
from snipbench.translation.translator import Translator

READINGS = Path(__file__).parent / "data/translation_readings.jsonl"


def from_engine(options, params, tasks, cache, meaning):
    tasks = [task for task in tasks if task.language in ("en", "es")]
    if options.sample:
        distinct = {task.intent: task for task in sorted(tasks, key=lambda task: digest(task.intent))}
        tasks = [
            task
            for code, size in (each.split("=") for each in options.sample)
            for task in [task for task in distinct.values() if task.language == code][: int(size)]
        ]
    changes = {"languages": ["en", "es"], "engine": options.what, "hf_model": options.model}
    section = params.translate.model_copy(update=changes)
    translator = Translator(Memory([]), section)
    translator.fill(tasks, Machine(params.model_copy(update={"translate": section}), cache), meaning)
    report(options, translator, tasks)


def from_import(options, params, tasks, meaning):
    section = params.translate.model_copy(update={"languages": ["en"]})
    published = read_published(options.translated, Layout(options.originals))
    entries = [entry for entry in published if entry.from_language in ("ja", "ru")]
    tasks = [
        task
        for task in tasks
        if task.language in ("ja", "ru")
        and any(origin.dataset == "mconala" for origin in (task.origin, *task.also_from))
    ]
    for title, candidates in (
        ("unrepaired", entries),
        ("repaired", meaning.measured(list(map(repaired, entries)))),
    ):
        rivals, checks = defaultdict(list), Checks(section)
        for entry in candidates:
            rivals[entry.key()].append(entry)
        print(title)
        memory = Memory(best_of(each, checks) for each in rivals.values())
        report(options, Translator(memory, section), tasks, read=title == "repaired")


def report(options, translator, tasks, read=True):
    outcomes, passed = defaultdict(Counter), defaultdict(set)
    for task in tasks:
        row = translator.translate(task)
        outcome = "missing"
        for failed in row.failed.values():
            outcome = " ".join(failed.problem.split()[:2]) + " ..."
        for translation in row.translations.values():
            # By plain search, apart from the checks.
            is_intact = all(span.text in translation.text for span in code_spans(task.intent))
            outcome = "translated" if is_intact else "PASSED WITH A BROKEN SPAN"
            passed[task.language].add((task.intent.strip(), translation.text))
        outcomes[task.language][outcome] += 1
    for code, counts in sorted(outcomes.items()):
        print(f"  from {code}: {counts['translated'] / counts.total():.1%} of {counts.total()}", dict(counts))
    if read:
        in_turn = chain(*zip_longest(*(sorted(passed[code], key=digest) for code in sorted(passed))))
        print_reading(options, list(islice(filter(None, in_turn), 30)))


def print_reading(options, pairs):
    labels = {row["hash"]: row["reading"] for _, row in read_json_lines(READINGS)}
    print("  reading:", dict(Counter(labels.get(digest(pair)[:12], "unread") for pair in pairs)))
    for pair in pairs if options.show else []:
        print(digest(pair)[:12], labels.get(digest(pair)[:12], "unread"), *pair, sep="\t")


def calibrate(params, meaning):
    """The sample's translations, against the same texts given to the next intent."""
    directions, checks = defaultdict(list), Checks(params.translate)
    for entry in read_entries(memory_folder(template()) / "sample.jsonl"):
        if "en" in (entry.from_language, entry.language):
            directions[entry.from_language, entry.language].append(entry)
    right = list(chain(*directions.values()))
    wrong = [
        entry.model_copy(update={"text": other.text})
        for entries in directions.values()
        for entry, other in pairwise(entries)
    ]
    for title, entries in ("right", right), ("swapped", wrong):
        scores = defaultdict(list)
        for entry in meaning.measured(entries):
            (code,) = {entry.from_language, entry.language} - {"en"}
            scores[code].append(entry)
        for code, found in sorted(scores.items()):
            held = sum(bool(checks.other_meaning(entry)) for entry in found)
            values = sorted(entry.similarity for entry in found)
            print(
                f"{title} {code}: {held} of {len(found)} held; least {values[0]}, median {median(values):.2f}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["apertium", "hf", "import", "meaning"])
    parser.add_argument("tasks", type=Path, nargs="?")
    parser.add_argument("--model")
    parser.add_argument("--sample", nargs="+")
    parser.add_argument("--translated", type=Path)
    parser.add_argument("--originals", type=Path)
    parser.add_argument("--meaning", action="store_true")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--cache", type=Path, default=Path(".snipbench/translate.sqlite"))
    options = parser.parse_args()
    params, cache = read_yaml(template().params, Params), Cache(options.cache)
    wants_meaning = options.meaning or options.what == "meaning"
    meaning = Meaning(params.translate.meaning_model if wants_meaning else None, cache)
    if wants_meaning and not meaning.is_on:
        parser.error("the meaning check needs the `meaning` extra")
    if options.what == "meaning":
        calibrate(params, meaning)
    elif not options.tasks:
        parser.error("TASKS is needed")
    elif options.what == "import":
        from_import(options, params, list(read_jsonl(options.tasks, Task)), meaning)
    else:
        from_engine(options, params, list(read_jsonl(options.tasks, Task)), cache, meaning)


if __name__ == "__main__":
    main()
