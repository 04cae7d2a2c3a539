"""Renders the Markdown of releases and exports."""

import json
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from snipbench.records.releases import CANARY


def render(template: str, **values: Any) -> str:
    pages = Environment(
        loader=PackageLoader("snipbench.release", ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters.update(text=_as_text, quoted=json.dumps)
    return pages.get_template(template).render(canary=CANARY, **values)


def _as_text(value: object) -> str:
    """One line that Markdown shows as it is. An underscore inside a word starts no emphasis."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(str(value).split()))
