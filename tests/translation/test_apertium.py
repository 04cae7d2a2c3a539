import shutil

import pytest

from snipbench.translation.engines.apertium import Apertium
from snipbench.translation.languages import Languages
from snipbench.translation.memory import save_build

needs_apertium = pytest.mark.skipif(
    not shutil.which("apertium") or not Apertium(Languages({})).name("en", "es"),
    reason="needs Debian's apertium and apertium-eng-spa",
)
RUSSIAN = "Открыть дверь `door`"


@needs_apertium
def test_both_directions_keep_their_code_and_their_order(bench):
    bench.set(engine="apertium")
    rows = bench.run(
        ("en", "the big\n\nhouse `red house`"),
        ("en", "the dog '^[a]$/@\\' and 3 cats"),
        ("es", "el perro `gato`"),
    )
    assert [{code: each["text"].lower() for code, each in row["translations"].items()} for row in rows] == [
        {"es": "la casa grande `red house`"},
        {"es": "el perro '^[a]$/@\\' y 3 gatos"},
        {"en": "the dog `gato`"},
    ]
    assert rows[2]["translations"]["en"]["source"] == "apertium spa-eng"


@needs_apertium
def test_a_pivot_follows_the_english_text_in_use(bench):
    bench.set(engine="apertium", languages=["es"])
    assert bench.run(("ru", RUSSIAN))[0]["translations"] == {}
    bench.remember(("ru", "en", RUSSIAN, "Open the window `door`", "engine"))
    (before,) = bench.run(("ru", RUSSIAN))
    assert "ventana `door`" in before["translations"]["es"]["text"]
    assert before["translations"]["es"]["source"] == "apertium eng-spa via English"
    save_build(bench.workspace)
    bench.set(engine=None)
    assert bench.run(("ru", RUSSIAN)) == [before]
    bench.remember(("ru", "en", RUSSIAN, "Open the door `door`", "person"), file="review.jsonl")
    assert bench.run(("ru", RUSSIAN))[0]["translations"] == {}
    bench.set(engine="apertium")
    assert "puerta `door`" in bench.run(("ru", RUSSIAN))[0]["translations"]["es"]["text"]


def test_apertium_is_needed_only_for_what_the_memory_lacks(bench, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(bench.workspace.root))
    bench.set(engine="apertium", languages=["en"])
    bench.remember(("ru", "en", RUSSIAN, "Open the door `door`", "person"))
    assert bench.run(("ru", RUSSIAN))[0]["translations"]["en"]["by"] == "person"
    with pytest.raises(SystemExit):
        bench.run(("es", "el perro"))
    assert "apt install apertium" in capsys.readouterr().err
