"""What builds and scores say about a sandbox that lacks something."""

from snipbench.execution.sandbox import Protection
from snipbench.pipeline.progress import warn


def warn_of_gaps(protection: Protection, why_unconfined: str) -> list[str]:
    """Warns of what the sandbox lacks that puts the machine or the verdicts at risk, and returns it."""
    gaps = []
    if not protection.confined:
        gaps.append(f"code runs unconfined, {why_unconfined} ({protection.causes()})")
    if cause := protection.missing.get("subprocesses"):
        gaps.append(f"subprocesses are {cause}, so right code that starts one fails here")
    for gap in gaps:
        warn(gap)
    return gaps
