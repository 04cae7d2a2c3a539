import pytest

from snipbench.errors import InputError
from snipbench.pipeline.params import Params
from snipbench.pipeline.workspace import template
from snipbench.records.files import read_yaml


@pytest.mark.parametrize(
    ("old", "new", "shift", "message"),
    [
        ("repeats:", "repeat:", 0, "`validate.repeat` is not a known key. Did you mean `repeats`?"),
        ("wrap:", "zzz:", 0, "Remove it, or use one of: machine, "),
        ("max_snippets:", "# max_snippets:", -1, "`extract.max_snippets` is missing. Add it."),
        ("workers: 0", "workers: two", 0, "`machine.workers` is 'two', but it should be a valid integer"),
        ("allow_unconfined: false", "allow_unconfined: 'no'", 0, "should be a valid boolean"),
        ("max_arguments:", "# max_arguments:", -1, "`wrap` is None, but it should hold keys with values"),
        ("  max_lines:", "\tmax_lines:", 0, "not valid YAML"),
        ("max_lines:", "max_snippets:", 0, "duplicate key"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, shift, message):
    text = template().params.read_text()
    (tmp_path / "params.yaml").write_text(text.replace(old, new))
    with pytest.raises(InputError) as raised:
        read_yaml(tmp_path / "params.yaml", Params)
    assert message in str(raised.value)
    assert raised.value.place.split(",")[0] == f"line {len(text[: text.index(old) + 1].splitlines()) + shift}"
