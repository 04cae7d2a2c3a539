"""How to compare and write Beautiful Soup's values. See docs/libraries.md."""

import bs4


def reduce(value):
    if isinstance(value, bs4.Tag):
        return {"type": "tag", "value": [value.name, dict(value.attrs), list(value.children)]}
    return NotImplemented


def source(value, write):
    if isinstance(value, bs4.BeautifulSoup):
        return f"BeautifulSoup({write(str(value))}, 'html.parser')"
    return NotImplemented
