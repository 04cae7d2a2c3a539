"""Applies reviewers' edits to a task, and flags what they should look at."""

from snipbench.errors import Rejected
from snipbench.records.decisions import AddedCase, Decision, Edit
from snipbench.records.libraries import Catalog
from snipbench.records.syntax import find_function, imported_modules, parse
from snipbench.records.tasks import Task
from snipbench.review.flags import flags

_EDITABLE = {"intent", "imports", "prompt", "canonical_solution", "suffix"}


def annotate(task: Task, decisions: list[Decision], catalog: Catalog) -> Task:
    edits = [decision for decision in decisions if isinstance(decision, Edit)]
    for edit in edits:
        task = task.model_copy(update=edit.model_dump(include=_EDITABLE, exclude_none=True))
    try:
        tree = parse("\n".join([*task.imports, task.program()]))
        find_function(tree, task.entry_point)
    except SyntaxError as error:
        cause = f"after the edit by {edits[-1].reviewer}: " if edits else ""
        raise Rejected("syntax_error", cause + error.msg) from None
    libraries = sorted({*task.libraries, *imported_modules(tree)})
    if unknown := catalog.unknown(libraries):
        raise Rejected("unknown_library", ", ".join(unknown))
    added = [decision.input for decision in decisions if isinstance(decision, AddedCase)]
    inputs = [case.model_copy(update={"source": "reviewer"}) for case in added]
    return task.model_copy(
        update={
            "libraries": libraries,
            "reviewer_inputs": inputs,
            "flags": [*([] if edits else task.flags), *flags(task)],
        }
    )
