"""Streams the rows of a dump table, in flat memory and without entities."""

import codecs
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from lxml import etree

from snipbench.errors import InputError
from snipbench.pipeline.progress import Meter
from snipbench.records.files import detect_encoding
from snipbench.sources.source import ROW_LIMIT, Source

_FIRST_TAG = re.compile(r"(?>\s+|<\?.*?\?>|<!--.*?-->)*+<(!DOCTYPE\s+)?([\w:.-]+)", re.DOTALL)
# References to control characters, which XML forbids and some official dumps hold.
_FORBIDDEN = re.compile(rb"&#(?:x0{0,4}(?:[0-8BCEFbcef]|1[0-9A-Fa-f])|0{0,4}(?:[0-8]|1[124-9]|2\d|3[01]));")
_LONGEST_REFERENCE = 10
_CHUNK_BYTES = 1 << 16


def root_tag(source: Source) -> str | None:
    """In lower case. None unless the file starts as XML."""
    found = _FIRST_TAG.match(source.opening)
    return found[2].lower() if found else None


def root_attributes(source: Source) -> dict[str, str]:
    with closing(_batches(source, counts=False)) as batches:
        return next(dict(batch[0].items()) for batch in batches if batch)


def xml_rows(source: Source) -> Iterator[Any]:
    """Each `row` element."""
    with Meter(f"collect rows of {source.shown.name}") as meter:
        for batch in _batches(source, counts=True):
            yield from (element for element in batch if element.tag == "row")
            meter.advance(len(batch))


def _batches(source: Source, counts: bool) -> Generator[list[Any], None, None]:
    """The elements that start in each chunk of the file."""
    first = _FIRST_TAG.match(source.opening)
    # lxml expands entities in attributes whatever its options say, so it must never see their definitions.
    if not first or first[1]:
        cause = "has a DOCTYPE, which could define entities and which no dump has"
        raise InputError(source.shown, cause, place="before the first element", fix="Remove the DOCTYPE.")
    parser: Any = etree.XMLPullParser(
        events=("start",),
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    waiting, elements = 0, 0
    try:
        for chunk in _utf8_chunks(source, counts):
            parser.feed(chunk)
            batch = [element for _, element in parser.read_events()]
            waiting, elements = 0 if batch else waiting + len(chunk), elements + len(batch)
            if waiting > ROW_LIMIT:
                raise source.too_large(f"row {elements}")
            yield batch
            if batch:
                _forget_before(batch)
        parser.close()
        yield [element for _, element in parser.read_events()]
    except etree.XMLSyntaxError as error:
        raise _not_xml(source, error) from None
    except UnicodeError:
        cause, fix = "this is not whole UTF-16 text", "Replace a file cut short, or save it as UTF-8."
        raise InputError(source.shown, cause, place=f"after row {max(elements - 1, 0)}", fix=fix) from None


def _forget_before(batch: list[Any]) -> None:
    last = batch[-1]
    # lxml frees an element that nothing refers to, but copies out one that something does.
    batch.clear()
    for parent in last.iterancestors():
        del parent[: parent.index(last)]
        last = parent


def _not_xml(source: Source, error: etree.XMLSyntaxError) -> InputError:
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
    if "depth" in cause:
        cause = "elements are nested past the limit of 256"
    fix = "Mend it, replace a file cut short, or save it as UTF-8."
    return InputError(source.shown, f"not valid XML ({cause})", place=f"line {error.lineno}", fix=fix)


def _utf8_chunks(source: Source, counts: bool) -> Iterator[bytes]:
    """The file as UTF-8, whatever it declares, with forbidden references replaced."""
    encoding, held, started = detect_encoding(source.head), b"", False
    decoder = codecs.getincrementaldecoder(encoding)() if "16" in encoding else None
    with source.open() as raw:
        while True:
            chunk = raw.read(_CHUNK_BYTES)
            text = held + (decoder.decode(chunk, not chunk).encode() if decoder else chunk)
            if not started:
                # XML allows nothing before its declaration, but editors leave blank lines there.
                text, started = text.removeprefix(codecs.BOM_UTF8), True
                text = re.sub(rb"\A(\s+)(<\?xml .*?\?>)", rb"\2\1", text)
            # A reference may straddle two chunks.
            cut = text.rfind(b"&", -_LONGEST_REFERENCE) if chunk else -1
            text, held = (text, b"") if cut < 0 else (text[:cut], text[cut:])
            text, replaced = _FORBIDDEN.subn("\ufffd".encode(), text)
            if replaced and counts:
                source.notes["replaced_characters"] += replaced
            yield text
            if not chunk:
                return
