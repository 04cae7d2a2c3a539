import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snipbench.errors import Rejected
from snipbench.mining.repair import repair
from snipbench.records.syntax import parse

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        ("for w in ws:\\n\n\\tout.append(w + '\\n\\t')\\n", "for w in ws:\n out.append(w + '\\n\\t')"),
        ("a = 1\\nb = 2", "a = 1\nb = 2"),
        ("    a = '''x\n    y'''\n    b = a", "a = 'x\\n    y'\nb = a"),
        ("w.split(‘;’)\u00a0+ [“it's”, '‘\u00a0’']", "w.split(';') + [\"it's\", '‘\u00a0’']"),
        ("print 'a;b', n  # it's a note", "print('a;b', n)"),
        ("if n: print n,", "if n: print(n, end=' ')"),
        ("print >>out, n; print", "print(n, file=out); print()"),
        ("print [n]", "print([n])"),
        ("print ('%d') % n", "print('%d' % n)"),
        ("print max(a,\n  b)", "print(max(a, b))"),
        ("try: g()\nexcept (A, B), e: raise C, 'no'", "try: g()\nexcept (A, B) as e: raise C('no')"),
        ("g(0755, 05, 10L, 1e-05, 1.05, ur'\\d') <> 0", "g(493, 5, 10, 1e-05, 1.05, r'\\d') != 0"),
        ("[unichr(i) for i in xrange(n)]", "[chr(i) for i in range(n)]"),
        ("d.has_key(k) and d.iteritems()", "k in d and d.items()"),
        ("isinstance(v, (unicode, long))", "isinstance(v, (str, int))"),
        ("from itertools import izip, tee\nizip(a, b)", "from itertools import tee\nzip(a, b)"),
        ("string.lowercase[:n]", "string.ascii_lowercase[:n]"),
        ("return a + b", "a + b"),
    ],
)
def test_mends(stored, meant):
    assert ast.dump(ast.parse(repair(stored))) == ast.dump(ast.parse(meant))


@pytest.mark.parametrize(
    "code",
    [
        "re.split(r'\\n',  s)  # print this",
        "g(lat, long)",
        "def xrange(n): return n\nxrange(3)",
        "six.iteritems(d)",
        "print(a, end='')",
        "show = {'p': print}",
        "if a:\n    return 1\nreturn 2",
    ],
)
def test_leaves_sound_code_alone(code):
    assert repair(code) == code


@pytest.mark.parametrize("code", ["g(a))", "for a in b:", "a = 1\n  b = 2", "a\0", "+".join("a" * 9000)])
def test_does_not_guess(code):
    with pytest.raises(Rejected) as caught:
        repair(code)
    assert caught.value.reason == "syntax_error"


@seeded
@given(st.text())
def test_mends_never_touch_a_string(text):
    assert ast.parse(repair(f"  print {text!r}\\n")).body[0].value.args[0].value == text


@seeded
@given(st.lists(st.sampled_from([*"a1 ,:;()'\"#‘\n\t\\", "print ", "\\n", "return ", "if ", "xrange("])))
def test_output_parses_and_is_settled(pieces):
    try:
        mended = repair("".join(pieces))
    except Rejected:
        return
    assert ast.dump(parse(repair(mended))) == ast.dump(parse(mended))
