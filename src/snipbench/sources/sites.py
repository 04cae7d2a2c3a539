"""Tells which Stack Exchange site posts are from."""

import re
from pathlib import PurePosixPath

from snipbench.records.base import Record
from snipbench.sources.language import LANGUAGES, LanguageVote, site_of
from snipbench.sources.source import Source

_HOST = (
    r"(?:www\.)?(?:(?P<other>[a-z0-9.]+)\.stackexchange\.com"
    r"|(?P<own>(?:[a-z]+\.)*(?:stackoverflow|superuser|serverfault|askubuntu|stackapps))\.com"
    r"|(?P<math>(?:meta\.)?mathoverflow\.net))"
)
_ARCHIVE = re.compile(rf"{_HOST}(?P<table>-[a-z]+)?(?:\.7z)?", re.IGNORECASE | re.ASCII)
_LINK = re.compile(rf"https?://{_HOST}/", re.IGNORECASE | re.ASCII)


class Site(Record):
    dataset: str = "stackoverflow"
    name: str
    language: str
    id_prefix: str = "so"


def _name(found: re.Match[str] | None) -> str | None:
    return (found["other"] or found["own"] or found["math"]).lower() if found else None


def linked_site(link: object) -> str | None:
    """The API name of the site in a link. It may be an archived copy's link."""
    return _name(_LINK.search(link[:300])) if isinstance(link, str) else None


def folder_site(source: Source) -> str | None:
    """The API name of the site whose official archive the nearest folder is named after."""
    found = (_ARCHIVE.fullmatch(folder.name) for folder in PurePosixPath(source.name).parents)
    return _name(next(filter(None, found), None))


def names_site(folder: str) -> bool:
    return bool(_ARCHIVE.fullmatch(folder))


def is_one_table(folder: str) -> bool:
    """The English dump comes as an archive per table, such as `stackoverflow.com-Users.7z`."""
    found = _ARCHIVE.fullmatch(folder)
    return bool(found and found["table"])


def settle_site(name: str | None, vote: LanguageVote, source: Source, language: str = "") -> Site:
    """The site's name tells the language, or else the titles do, and the language the site."""
    language = language or next((code for code in LANGUAGES if site_of(code) == name), "")
    language = language or vote.decide(source.name)
    return Site(name=name or site_of(language), language=language)
