import json
import runpy
import shutil

import pytest

from snipbench.errors import InputError
from snipbench.pipeline.stage import run_stage
from snipbench.pipeline.workspace import Workspace, template
from snipbench.records.base import Origin
from snipbench.records.files import read_jsonl, write_jsonl
from snipbench.records.tasks import Task
from snipbench.records.translations import TaskTranslations
from snipbench.translation.memory import Entry, Memory, read_memory
from snipbench.translation.translator import Translator

TASK = Task(
    id="t-1",
    origin=Origin(dataset="sample", site="stackoverflow", question_id=1),
    language="en",
    intent="Add `a` to `b`",
    intent_source="title",
    prompt="def f(a, b):\n\treturn ",
    canonical_solution="a + b",
    entry_point="f",
)


def entry(text="Sumar `a` a `b`", by="model", **changes):
    fields = {"format": 1, "from_language": "en", "from_text": TASK.intent, "language": "es"}
    return Entry(**fields | changes, text=text, by=by, source="test")


def spanish(*entries):
    translator = Translator(Memory(entries), ["en", "es", "es"])
    found = translator.translate(TASK).translations.get("es")
    return found and found.text, +translator.counts


def test_a_person_beats_a_model_which_beats_an_engine():
    person, model, engine = (entry(f"{by} `a` `b`", by) for by in ("person", "model", "engine"))
    assert spanish(engine, person, model) == (person.text, {"translated": 1})
    assert spanish(model, engine)[0] == model.text


def test_the_last_of_equals_wins():
    assert spanish(entry(), entry("Añadir `a` a `b`"))[0] == "Añadir `a` a `b`"


@pytest.mark.parametrize(
    "change", [{"from_text": "Add `a` to `b`."}, {"from_language": "ru"}, {"language": "ja"}]
)
def test_only_the_exact_intent_and_languages_match(change):
    assert spanish(entry(**change)) == (None, {"missing": 1})


@pytest.mark.parametrize("text", ["Sumar `a` a 'b'", "Sumar `a` a `B`", "Add `a` to `b`", " add `a` to `b`."])
def test_a_lost_span_or_a_copy_is_refused(text):
    assert spanish(entry(text, "person")) == (None, {"refused": 1})
    assert spanish(entry(text, "person"), entry()) == (entry().text, {"translated": 1})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"format": 1', "not valid JSON"),
        ("[]", "the content is"),
        *(
            (json.dumps(entry().model_dump() | {key: value}), f"`{key}`")
            for key, value in [
                ("format", 2),
                ("by", "me"),
                ("text", " "),
                ("language", "Spanish"),
                ("note", ""),
            ]
        ),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "mine.jsonl").write_text(f"{entry().model_dump_json()}\n\n{line}\n")
    with pytest.raises(InputError, match=r"mine\.jsonl, line 3") as caught:
        read_memory(tmp_path)
    assert cause in caught.value.cause
    assert caught.value.fix


def test_the_stage_keeps_every_task_and_counts_each_language(tmp_path):
    workspace = Workspace(tmp_path)
    shutil.copy(template().params, workspace.params)
    edited = TASK.model_copy(update={"id": "t-2", "intent": "Append `a` to `b`"})
    write_jsonl(workspace.interim("annotate") / "kept.jsonl", [TASK, edited])
    write_jsonl(workspace.annotation / "translations/mine.jsonl", [entry(), entry("Сложить", language="ru")])
    run_stage("translate", runpy.run_path(str(template().root / "stages/translate.py"))["main"], tmp_path)
    rows = read_jsonl(workspace.interim("translate") / "kept.jsonl", TaskTranslations)
    assert [(row.id, list(row.translations)) for row in rows] == [("t-1", ["es"]), ("t-2", [])]
    notes = json.loads(workspace.metrics("translate").read_text())["notes"]
    assert notes == {"translated": 1, "refused": 1, "missing": 4}
