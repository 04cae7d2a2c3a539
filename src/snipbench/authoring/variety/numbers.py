"""New numbers of the same sort as the examples."""

from __future__ import annotations

import math
from collections.abc import Sequence

from snipbench.authoring.variety.domain import Dice, Domain, Mood


class Numbers:
    def __init__(self, domain: Domain, dice: Dice, mood: Mood):
        self.domain, self.dice, self.mood = domain, dice, mood
        # Now and then all of them, which catches a search for the largest that starts from zero.
        self._share_negative = 1 if mood.negatives and dice.chance(0.25) else 0.4

    def integer(self, samples: Sequence[int], alone: bool) -> int:
        """`alone` is true for a whole argument, which is often a count and so stays positive."""
        if not alone and len(samples) > 3 and set(samples) == {0, 1}:
            return self.dice.between(0, 1)
        if not alone and self.domain.digits and all(0 <= sample <= 9 for sample in samples):
            return self.dice.between(0 if self.mood.zeros else 1, 9)
        floor = self._floor(samples, alone)
        if (edge := self._edge(1)) is not None and edge == int(edge) and edge >= floor:
            return int(edge)
        if self.mood.zeros and floor <= 0 and self.dice.chance(0.35):
            return 0
        value = self._magnitude(abs(self.dice.pick(samples)), alone)
        return -value if floor < 0 and self._negative(samples) else value

    def real(self, samples: Sequence[float], alone: bool) -> float:
        floor = self._floor(samples, alone)
        if (edge := self._edge(0.25)) is not None and edge >= floor:
            return float(edge)
        sample = abs(self.dice.pick(samples))
        if self.mood.zeros and floor <= 0 and not alone and self.dice.chance(0.2):
            return 0.0
        places = min(6, len(repr(sample).partition(".")[2]) + (self.mood.large and sample < 1e6))
        if all(0 <= each <= 1 for each in samples) and sample:
            value = round(self.dice.between(1, 99) / 100 * (1 if sample >= 0.01 else sample * 10), 8)
        else:
            whole = self._magnitude(int(sample), alone) - (sample < 10)
            whole += (
                1000
                * self.dice.between(1, 99)
                * (self.mood.large and self.domain.rounds and self.dice.chance(0.4))
            )
            last = self.dice.pick("12346789" if self.domain.rounds else "521346789")
            value = float(f"{whole}.{''.join(self.dice.pick('25134678') for _ in range(places - 1))}{last}")
        return -value if floor < 0 and self._negative(samples) else value

    def _floor(self, samples: Sequence[float], alone: bool) -> float:
        if min(samples) < 0 or (self.domain.signed if alone else self.domain.negatives):
            return -math.inf
        return 0 if min(samples) == 0 or not (alone or self.domain.distinct) else 1e-9

    def _negative(self, samples: Sequence[float]) -> bool:
        return (self.mood.negatives or min(samples) < 0) and self.dice.chance(self._share_negative)

    def _edge(self, step: float) -> float | None:
        if self.domain.numbers and self.dice.chance(0.35):
            return self.dice.pick(self.domain.numbers) + step * self.dice.pick([0, 0, 1, -1])
        return None

    def _magnitude(self, sample: int, alone: bool) -> int:
        if 1900 <= sample <= 2100:
            return self.dice.between(1995, 2030)
        if sample >= 1000:
            return self.dice.between(sample // 2, sample + sample // 4)
        if alone and self.dice.chance(0.2):
            return max(sample, 1)
        if self.mood.large and self.domain.any_size and self.dice.chance(0.5):
            return self.dice.between(1000, 9999) * self.dice.pick([1, 1001])
        if self.mood.large or self.dice.bold:
            small = self.dice.between(2, 12)
            return self.dice.pick(
                [small, self.dice.between(10, 40), small * small, small * 10, 2 * sample + 1]
            )
        return self.dice.between(1, max(5 if alone or self.mood.repeats else 9, sample + sample // 2))
