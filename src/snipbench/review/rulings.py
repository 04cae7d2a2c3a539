"""What reviewers' accepts and rejects amount to for a task."""

from snipbench.errors import Rejected
from snipbench.pipeline.params import ReleaseParams
from snipbench.records.decisions import Decision, Ruling, content_hash
from snipbench.records.tasks import Task


def is_accepted(task: Task, decisions: list[Decision], params: ReleaseParams) -> bool:
    """Each reviewer's last ruling on the task as it now stands counts. One reject drops the task."""
    standing = {
        decision.reviewer: decision
        for decision in decisions
        if isinstance(decision, Ruling)
        and decision.content == content_hash(task)
        and (decision.by == "person" or params.count_model_decisions)
    }
    for ruling in standing.values():
        if ruling.action == "reject":
            raise Rejected("rejected_in_review", f"{ruling.reviewer}: {ruling.note}".removesuffix(": "))
    return len(standing) >= params.accepts_needed


def count_outdated(task: Task, decisions: list[Decision]) -> int:
    """How many reviewers last ruled on another version of the task."""
    last = {decision.reviewer: decision for decision in decisions if isinstance(decision, Ruling)}
    return sum(ruling.content != content_hash(task) for ruling in last.values())
