import pytest

from snipbench.review.agreement import krippendorff_alpha


@pytest.mark.parametrize(
    ("units", "alpha"),
    [
        (["aa", "rr"], 1),
        (["ar", "ar"], -0.5),
        # Two of six labels are unlike their partner, against 18 of 30 pairs by chance.
        (["aa", "rr", "ar", "a"], 1 - (2 / 6) / (18 / 30)),
        # Each pair among three labels weighs a half.
        (["aar", "rr", "aa"], 1 - (2 / 7) / (24 / 42)),
        (["aa", "aa", "r"], None),
        ([], None),
    ],
)
def test_alpha(units, alpha):
    assert krippendorff_alpha(units) == pytest.approx(alpha)
