import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snipbench.records.intents import code_spans
from snipbench.translation.masking import mask


@pytest.mark.parametrize(
    ("intent", "masked", "pieces"),
    [
        ("Split `s` at ', ' into 3.", "Split VAR0 at VAR1 into VAR2.", ["`s`", "', '", "3"]),
        ("Trim `s` (e.g. `' a '`)", "Trim VAR0 (e.g. VAR1)", ["`s`", "`' a '`"]),
        ("リスト`a`を2倍する", "リストVAR0をVAR1倍する", ["`a`", "2"]),
        ("Sum [1, [2, 'x']] on 2020-01-31", "Sum VAR0 on VAR1", ["[1, [2, 'x']]", "2020-01-31"]),
        ("Use os.path on my_list, len()", "Use VAR0 on VAR1, VAR2", ["os.path", "my_list", "len()"]),
        ("Get http://a.example/b?c=1.", "Get VAR0.", ["http://a.example/b?c=1"]),
        ("Rename VAR1 to `VAR0`", "Rename VAR0 to VAR1", ["VAR1", "`VAR0`"]),
        ("Sort it\n\n[the long way]", "Sort it [the long way]", []),
    ],
)
def test_code_is_hidden_and_prose_is_not(intent, masked, pieces):
    assert mask(intent) == (masked, pieces)


def test_placeholders_may_move_and_change_case():
    assert mask("Add `a` to '\\1'").restore(" Var1にVAR 0を足す VAR7") == "'\\1'に`a`を足す VAR7"


def test_the_eleventh_placeholder_is_not_the_second():
    intent = " ".join(f"`x{number}`" for number in range(12))
    assert mask(intent).restore(mask(intent).text) == intent


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"`'\" a_1.-я[]", "VAR", "var0", "ab"])).map("".join))
def test_restoring_gives_back_every_character_and_span(intent):
    masked = mask(intent)
    restored = masked.restore(masked.text)
    assert restored.replace(" ", "") == intent.replace(" ", "")
    assert all(span.text in restored for span in code_spans(intent))
