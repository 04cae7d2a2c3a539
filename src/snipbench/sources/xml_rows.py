"""Streams the elements of a dump table, in flat memory and without entities."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from snipbench.errors import InputError
from snipbench.records.files import detect_encoding, unreadable
from snipbench.sources.source import Source

_FIRST_TAG = re.compile(r"(?>\s+|<\?.*?\?>|<!--.*?-->)*+<(!DOCTYPE\s+)?([\w:.-]+)", re.DOTALL)
# References to control characters, which XML forbids and some official dumps hold.
_FORBIDDEN = re.compile(rb"&#(?:x0{0,4}(?:[0-8BCEFbcef]|1[0-9A-Fa-f])|0{0,4}(?:[0-8]|1[124-9]|2\d|3[01]));")
_LONGEST_REFERENCE = 10
_CHUNK_BYTES = 1 << 16


def root_tag(source: Source) -> str | None:
    """In lower case. None unless the file starts as XML."""
    found = _FIRST_TAG.match(source.opening)
    return found[2].lower() if found else None


def xml_elements(source: Source) -> Iterator[tuple[str, dict[str, str]]]:
    """The tag and attributes of each element, the root first."""
    first = _FIRST_TAG.match(source.opening)
    # lxml expands entities in attributes whatever its options say, so it must never see their definitions.
    if not first or first[1]:
        cause = "has a DOCTYPE, which could define entities and which no dump has"
        raise InputError(source.path, cause, place="before the first element", fix="Remove the DOCTYPE.")
    try:
        with source.path.open("rb") as raw:
            yield from _parse(_Utf8Stream(raw, source))
    except etree.XMLSyntaxError as error:
        raise _not_xml(source, error) from None
    except UnicodeError:
        fix = "Replace a file cut short, or save it as UTF-8."
        raise InputError(source.path, "this is not whole UTF-16 text", fix=fix) from None
    except OSError as error:
        raise unreadable(source.path, error) from None


def _parse(stream: "_Utf8Stream") -> Iterator[tuple[str, dict[str, str]]]:
    events = etree.iterparse(
        stream,
        events=("start",),
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    for _, element in events:
        yield element.tag, dict(element.items())
        while element.getprevious() is not None:
            del element.getparent()[0]


def _not_xml(source: Source, error: etree.XMLSyntaxError) -> InputError:
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
    fix = "Mend it, replace a file cut short, or save it as UTF-8."
    return InputError(source.path, f"not valid XML ({cause})", place=f"line {error.lineno}", fix=fix)


class _Utf8Stream:
    """The file as UTF-8, whatever it declares, with forbidden references replaced."""

    def __init__(self, raw: IO[bytes], source: Source):
        encoding = detect_encoding(source.head)
        self._raw, self._notes = raw, source.notes
        self._decoder = codecs.getincrementaldecoder(encoding)() if "16" in encoding else None
        self._held = b""
        self._started = False

    def read(self, _size: int = -1) -> bytes:
        chunk = self._raw.read(_CHUNK_BYTES)
        text = self._held + (self._decoder.decode(chunk, not chunk).encode() if self._decoder else chunk)
        if not self._started:
            # XML allows nothing before its declaration, but editors leave blank lines there.
            text, self._started = text.removeprefix(codecs.BOM_UTF8), True
            text = re.sub(rb"\A(\s+)(<\?xml .*?\?>)", rb"\2\1", text)
        # A reference may straddle two chunks.
        cut = text.rfind(b"&", -_LONGEST_REFERENCE) if chunk else -1
        text, self._held = (text, b"") if cut < 0 else (text[:cut], text[cut:])
        text, replaced = _FORBIDDEN.subn("\ufffd".encode(), text)
        if replaced:
            self._notes["replaced_characters"] += replaced
        return text if text or not chunk else self.read()
