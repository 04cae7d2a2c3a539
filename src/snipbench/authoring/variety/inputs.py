"""Draws an input with the structure of the examples and other contents.

It works on the arguments' source, so a library's value, such as `np.array([[1, 2], [3, 4]])`, varies
through the literals inside it with no knowledge of that library.
"""

from __future__ import annotations

import ast
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from snipbench.authoring.variety.domain import Dice, Domain, Mood
from snipbench.authoring.variety.numbers import Numbers
from snipbench.authoring.variety.texts import Texts, draw_moment

Scene = dict[str, Any]
Place = tuple[object, ...]
_MOMENTS = {"datetime": slice(0, 6), "date": slice(0, 3), "time": slice(3, 6)}


def parse_argument(source: str) -> ast.expr:
    """With each negative number as one constant."""

    class Fold(ast.NodeTransformer):
        def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
            number = getattr(node.operand, "value", None)
            is_negative = isinstance(node.op, ast.USub) and isinstance(number, (int, float))
            return ast.Constant(-number) if is_negative else node  # type: ignore[operator]

    folded: ast.expr = Fold().visit(ast.parse(source, mode="eval").body)
    return folded


def sort_of(node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        return type(node.value).__name__
    return ast.unparse(node.func) + "()" if isinstance(node, ast.Call) else type(node).__name__


def constants(node: ast.AST) -> Iterator[Any]:
    return (found.value for found in ast.walk(node) if isinstance(found, ast.Constant))


class Variety:
    def __init__(self, examples: list[Scene], domain: Domain):
        self.examples, self.domain = examples, domain
        self.trees = [[parse_argument(source) for source in example["args"]] for example in examples]

    def draw(self, dice: Dice, mood: Mood) -> Scene:
        which = dice.between(0, len(self.examples) - 1)
        example, template = self.examples[which], self.trees[which]
        # Arguments of other types may go with other files or other partners.
        sorts = list(map(sort_of, template))
        peers = [tree for tree in self.trees if list(map(sort_of, tree)) == sorts]
        draw = _Draw(self.domain, dice, mood, example["files"])
        nodes = [draw.value([tree[n] for tree in peers], (n,), node) for n, node in enumerate(template)]
        for index in range(len(nodes)):
            nodes[index] = self._related(index, nodes, peers, dice) or nodes[index]
        return {
            "args": [ast.unparse(node) for node in nodes],
            "files": draw.files(set(constants(ast.Tuple(template)))),
            "stdin": draw.typed_lines(example["stdin"]),
            "now": example["now"] and draw_moment(dice).isoformat(),
        }

    def _related(
        self, index: int, nodes: list[ast.expr], peers: list[list[ast.expr]], dice: Dice
    ) -> ast.expr | None:
        """A lone value that an example takes from another argument is mostly taken from it again."""
        node = nodes[index]
        alike = [nodes[n] for n in range(index) if _outline(peers[0][n]) == _outline(peers[0][index])]
        if alike and dice.chance(0.08):
            return dice.pick(alike)
        if not isinstance(node, ast.Constant) or type(node.value) not in (int, float, str):
            return None
        links = [
            (other, role)
            for tree in peers
            for other in range(len(nodes))
            for role in _ROLES
            if other != index
            and vars(tree[index])["value"] in _members(tree[other], role, vars(tree[index])["value"])
        ]
        if links and dice.chance(0.8):
            other, role = dice.pick(links)
            like = vars(dice.pick(peers)[index])["value"]
            members = [member for member in _members(nodes[other], role, like) if member != ""]
            # The example's count may equal one of its items by mere chance.
            if not isinstance(like, str) and like > 0 and not self.domain.signed:
                members = [member for member in members if member > 0]
            if members:
                return ast.Constant(dice.pick(members))
        # Multiples are where divisions go wrong.
        twins = [
            n.value for n in nodes if n is not node and isinstance(n, ast.Constant) and type(n.value) is int
        ]
        if type(node.value) is int and twins and dice.chance(0.15):
            return ast.Constant(dice.pick(twins) * dice.between(2, 3))
        return None


_ROLES = ("key", "item", "word", "part")


def _outline(node: ast.expr) -> set[str]:
    return {sort_of(each) for each in ast.walk(node) if isinstance(each, ast.expr)}


def _members(node: ast.expr, role: str, like: Any) -> list[Any]:
    """The values in `node` that could play `role`, and are of the type of `like`."""
    if isinstance(node, ast.Constant):
        if not (isinstance(node.value, str) and isinstance(like, str) and like) or role not in (
            "word",
            "part",
        ):
            return []
        text = node.value
        return (
            text.split()
            if role == "word"
            else [text[n : n + len(like)] for n in range(len(text) - len(like) + 1)]
        )
    keys = [key for each in ast.walk(node) if isinstance(each, ast.Dict) for key in each.keys]
    leaves = [each for each in ast.walk(node) if isinstance(each, ast.Constant)]
    chosen = [leaf for leaf in leaves if role == ("key" if leaf in keys else "item")]
    return [leaf.value for leaf in chosen if type(leaf.value) is type(like)]


class _Draw:
    """One input. A `place` is the path to a value, with `*` for any item of a collection."""

    def __init__(self, domain: Domain, dice: Dice, mood: Mood, files: dict[str, str]):
        self.domain, self.dice, self.mood, self._files = domain, dice, mood, files
        self.numbers = Numbers(domain, dice, mood)
        self.texts = Texts(domain, dice, mood, lambda like: self.numbers.integer([like], alone=False))
        self._lengths: dict[object, int] = {}
        self._drawn: dict[object, list[ast.expr]] = defaultdict(list)

    def value(self, peers: list[ast.expr], place: Place, node: ast.expr | None = None) -> ast.expr:
        node = node or self.dice.pick(peers)
        peers = [peer for peer in peers if sort_of(peer) == sort_of(node)]
        # Shared between arguments, so that two collections overlap.
        earlier = self._drawn[sort_of(node), place if self.domain.distinct else place[1:]]
        repeats = self.mood.repeats and not self.domain.distinct and "*" in place
        if earlier and repeats and self.dice.chance(0.35 if isinstance(node, ast.Constant) else 0.15):
            return self.dice.pick(earlier)
        for _ in range(6):
            drawn = self._fresh(node, peers, place)
            if not self.domain.distinct or ast.dump(drawn) not in map(ast.dump, earlier):
                break
        earlier.append(drawn)
        return drawn

    def _fresh(self, node: ast.expr, peers: list[Any], place: Place) -> ast.expr:
        if isinstance(node, ast.Constant):
            return ast.Constant(self._constant(node.value, [peer.value for peer in peers], len(place) == 1))
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            items = self._items(node, peers, place)
            return ast.Set(items) if isinstance(node, ast.Set) else type(node)(items, ast.Load())
        if isinstance(node, ast.Dict):
            return self._dict(node, peers, place)
        return self._call(node, place) if isinstance(node, ast.Call) else node

    def _constant(self, value: Any, samples: list[Any], alone: bool) -> Any:
        if type(value) is bool:
            return self.dice.chance(0.5)
        if type(value) is int:
            return self.numbers.integer(samples, alone)
        if type(value) is float:
            return self.numbers.real(samples, alone)
        if type(value) is bytes:
            with suppress(UnicodeError):
                if value.decode().isprintable():
                    return self.texts.like(value.decode(), alone).encode()
            return bytes(self.dice.between(0, 255) for _ in value)
        if type(value) is not str or any(name.rstrip("/") == value.rstrip("/") for name in self._files):
            return value
        return self._embedded(value) or self.texts.like(value, alone)

    def _embedded(self, text: str) -> str | None:
        """JSON or a Python literal inside a string."""
        if text.strip()[:1] not in ("[", "{", "("):
            return None
        for load, dump in (json.loads, json.dumps), (ast.literal_eval, repr):
            with suppress(ValueError, SyntaxError, TypeError):
                drawn = self.value([parse_argument(repr(load(text)))], ("embedded",))
                # A set's own repr would follow the hash seed.
                return ast.unparse(drawn) if dump is repr else json.dumps(ast.literal_eval(drawn))
        return None

    def _items(self, node: ast.List | ast.Tuple | ast.Set, peers: list[Any], place: Place) -> list[ast.expr]:
        pool = [item for peer in peers for item in peer.elts]
        if not pool:
            return []
        if self._is_row(node, peers, place):
            alike = [peer for peer in peers if len(peer.elts) == len(node.elts)]
            return [self.value([peer.elts[n] for peer in alike], (*place, n)) for n in range(len(node.elts))]
        # Each example keeps its own types: one may hold numbers and the next text.
        sorts = set(map(sort_of, node.elts))
        pool = [item for item in pool if sort_of(item) in sorts] or list(
            self.dice.pick([p for p in peers if p.elts]).elts
        )
        if nested := [item for item in node.elts if hasattr(item, "elts") or isinstance(item, ast.Dict)]:
            pool = nested + [item for item in node.elts if item not in nested]
        items = [self.value(pool, (*place, "*")) for _ in range(self._length(node, peers, place))]
        if self.mood.repeats and not self.domain.distinct and len(place) == 1 and self.dice.chance(0.1):
            items = items[:1] * len(items)
        if "index" in place or isinstance(node, ast.Set):
            items = self._distinct(items, pool, place)
        if (self.domain.keeps_order or "index" in place) and _is_sorted(node.elts):
            with suppress(TypeError, ValueError):
                items.sort(key=ast.literal_eval)
        return items

    def _distinct(self, items: list[ast.expr], pool: list[ast.expr], place: Place) -> list[ast.expr]:
        found = {ast.dump(item): item for item in items}
        for _ in range(30):
            if len(found) < len(items):
                like = self.dice.pick(pool)
                extra = self._fresh(like, [like], (*place, "*"))
                found[ast.dump(extra)] = extra
        return list(found.values())

    def _is_row(self, node: ast.List | ast.Tuple | ast.Set, peers: list[Any], place: Place) -> bool:
        """Whether each position has a meaning of its own."""
        if isinstance(node, ast.Set) or not node.elts:
            return False
        mixed = len(set(map(sort_of, node.elts)) - {"NoneType", "float()"}) > 1
        if "*" in place:
            same_length = len({len(peer.elts) for peer in peers}) == 1
            short = len(node.elts) == 2 and "call" not in place
            return same_length and (isinstance(node, ast.Tuple) or mixed or self.domain.positional or short)
        if isinstance(node, ast.Tuple) and len(node.elts) <= 3:
            return mixed or self.domain.positional or len(node.elts) == 2
        return mixed and self.domain.positional and "call" not in place

    def _length(self, node: ast.List | ast.Tuple | ast.Set, peers: list[Any], place: Place) -> int:
        size = len(node.elts)
        ragged = "*" in place and len({len(peer.elts) for peer in peers}) > 1
        apart = self.mood.uneven and not self.domain.paired
        key = (place[0], place.count("*"), size) if apart else size
        if ragged or key not in self._lengths:
            if ragged:
                return self.dice.between(1, 4)
            nested = "*" in place or any(isinstance(item, ast.List) for item in node.elts)
            length = self.dice.between(2, 4) if nested else self.dice.between(3, 5) + 2 * self.mood.several
            if size > 2 and self.dice.chance(0.25):
                length = min(size, 12)
            self._lengths[key] = self.dice.between(2, 9) if self.dice.bold and not nested else length
        return self._lengths[key]

    def _dict(self, node: ast.Dict, peers: list[Any], place: Place) -> ast.expr:
        by_key = defaultdict(list)
        for peer in peers:
            for key, value in zip(peer.keys, peer.values):  # noqa: B905
                by_key[ast.dump(key)].append(value)
        keys = [key for key in node.keys if key is not None]
        named = [key for key in keys if getattr(key, "value", None) in self.domain.keys]
        same_keys = "*" in place and any(len(values) > 1 for values in by_key.values())
        if "call" in place or named or same_keys or len(set(map(sort_of, node.values))) > 1 or not keys:
            keys = self.dice.shuffled(keys) if "*" not in place and "call" not in place else keys
            pools = [
                by_key[ast.dump(key)] if same_keys else [node.values[node.keys.index(key)]] for key in keys
            ]
            values = [self.value(pool, (*place, ast.dump(key))) for key, pool in zip(keys, pools)]  # noqa: B905
            return ast.Dict(list(keys), values)
        size = self.dice.between(2, 4) + self.mood.several if "*" not in place else self.dice.between(1, 3)
        drawn = [
            self.dice.pick(keys) if self.dice.chance(0.3) else self.value(keys, (*place, "key", "*"))
            for _ in range(size)
        ]
        drawn = self._distinct(drawn, keys, (*place, "key"))
        return ast.Dict(list(drawn), [self.value(node.values, (*place, "*")) for _ in drawn])

    def _call(self, node: ast.Call, place: Place) -> ast.expr:
        name = ast.unparse(node.func).rpartition(".")[2]
        if name in _MOMENTS and all(sort_of(argument) == "int" for argument in node.args):
            parts = [*draw_moment(self.dice).timetuple()][_MOMENTS[name]][: len(node.args)]
            return ast.Call(node.func, [*map(ast.Constant, parts), *node.args[len(parts) :]], node.keywords)
        if name in ("float", "open", "compile"):
            return node
        # Later arguments are mostly options, such as a parser's name.
        first = [self.value([argument], (*place, "call")) for argument in node.args[:1]]
        keywords = [
            ast.keyword(keyword.arg, self.value([keyword.value], (*place, "call", keyword.arg)))
            if not node.args or keyword.arg == "index"
            else keyword
            for keyword in node.keywords
        ]
        if "call" not in place and (labels := _labels(node)) and labels & set(self.domain.keys):
            return self._with_same_length(node, place)
        return ast.Call(node.func, first + node.args[1:], keywords)

    def _with_same_length(self, node: ast.Call, place: Place) -> ast.expr:
        """For a table whose row labels the code names: they stay, and so does the number of rows."""
        index = next(keyword.value for keyword in node.keywords if keyword.arg == "index")
        size = max(len(each.elts) for each in ast.walk(index) if isinstance(each, ast.List))
        self._lengths.update({size: size, (place[0], 0, size): size})
        return ast.Call(node.func, [self.value([node.args[0]], (*place, "call"))], node.keywords)

    def files(self, named: set[Any]) -> dict[str, str]:
        """Files that no argument or literal names may go missing, as in a folder being listed."""
        drawn = {}
        for name, text in self._files.items():
            needed = name.endswith("/") or name in named or name in self.domain.keys or len(self._files) < 4
            if needed or not self.dice.chance(0.3):
                drawn[name] = text and (self._embedded(text) or self.texts.lines(text))
        return drawn

    def typed_lines(self, sample: str) -> str:
        """Line for line, since code reads a set number of them."""
        return "".join(self.texts.like(line, alone=False) + "\n" for line in sample.splitlines())


def _labels(node: ast.Call) -> set[Any]:
    indexes = [keyword.value for keyword in node.keywords if keyword.arg == "index" and node.args]
    lists = [each for index in indexes for each in ast.walk(index) if isinstance(each, ast.List)]
    return {value for each in lists for value in constants(each)}


def _is_sorted(items: list[ast.expr]) -> bool:
    with suppress(TypeError, ValueError):
        values = list(map(ast.literal_eval, items))
        return values == sorted(values)
    return False
