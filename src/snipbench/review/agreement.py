"""How far reviewers agree."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence


def krippendorff_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """For nominal labels, one sequence per item. None if no item has two labels, or all are the same."""
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for labels in units:
        if len(labels) > 1:
            totals.update(labels)
            observed += _unlike_pairs(Counter(labels)) / (len(labels) - 1)
    if len(totals) < 2:
        return None
    return 1 - observed * (totals.total() - 1) / _unlike_pairs(totals)


def _unlike_pairs(labels: Counter[Hashable]) -> int:
    return labels.total() ** 2 - sum(count**2 for count in labels.values())
