"""Bar charts as SVG, written directly so that no font or library version changes their bytes."""

from html import escape

_WIDTH, _LABELS, _LONGEST, _ROW, _TOP = 640, 200, 380, 22, 40


def bar_chart(title: str, values: dict[str, int]) -> str:
    height, largest = _TOP + _ROW * len(values) + 12, max([1, *values.values()])
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#222" role="img">',
        f"<title>{_text(title)}</title>",
        f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>',
        f'<text x="12" y="24" font-size="15" font-weight="bold">{_text(title)}</text>',
    ]
    for row, (label, value) in enumerate(values.items()):
        top, length = _TOP + _ROW * row, -(-_LONGEST * value // largest)
        lines += [
            f'<text x="{_LABELS - 8}" y="{top + 13}" text-anchor="end">{_text(label[:28])}</text>',
            f'<rect x="{_LABELS}" y="{top}" width="{length}" height="16" fill="#3b6ea5"/>',
            f'<text x="{_LABELS + length + 6}" y="{top + 13}">{value}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])


def _text(text: str) -> str:
    return escape("".join(filter(str.isprintable, text)))
