"""When the evidence is enough to make a candidate the reference, and how much it weighs."""

import re
import sys

from snipbench.execution.worker.compare import kind_of
from snipbench.mining.confirm.evidence import Finding
from snipbench.mining.confirm.statement import constants, has_own_data
from snipbench.mining.confirm.wording import figures, is_topic, is_unrelated, is_vague, overlap, signs
from snipbench.records.posts import Question

_LONGEST_EXAMPLE, _MOST_CONSTANTS = 700, 4
_SOME_WORDS, _MOST_WORDS = 0.5, 0.6


def is_about(title: str, question: Question) -> bool:
    """A closed question's address leads to the thread that it was said to repeat, under the old title."""
    return any(overlap(title, question.text + answer) >= _SOME_WORDS for answer in question.answers.values())


def answers_title(finding: Finding, question: Question) -> bool:
    """Without signs to look for in the code, only words tie the thread's best answer to the title."""
    text = question.text + question.answers.get(finding.task.origin.answer_id or 0, "")
    return bool(_signs(finding)) or not is_unrelated(finding.task.intent, text)


def is_confirmed(finding: Finding, question: Question) -> bool:
    if not _can_be_shown(finding):
        return False
    task, marks = finding.task, _signs(finding)
    is_shared, is_asked = len(finding.answers) > 1, overlap(task.intent, question.text) > _MOST_WORDS
    # An index alone can pick the wanted result out of some value by chance.
    is_wanted = finding.is_wanted and (is_shared or bool(re.search(r"\(|for ", task.canonical_solution)))
    if is_vague(task.intent):
        is_agreed = (is_wanted and is_shared) or (finding.is_askers and len(finding.answers) > 2)
        return is_asked and is_agreed and not is_topic(task.intent)
    if is_topic(task.intent):
        return is_asked and is_wanted and all(marks)
    if is_wanted:
        return all(marks) or (is_asked and "unasked_print" not in task.flags)
    if "unasked_print" in task.flags or not all(marks) or has_own_data(task, question.text):
        return False
    if not all(
        figure in " ".join([task.canonical_solution, *finding.input.args]) for figure in figures(task.intent)
    ):
        return False
    if is_shared:
        return True
    return finding.is_own and bool(marks or (finding.is_askers and finding.shown_by))


def weight(finding: Finding) -> float:
    # Different values show more of what is wanted than `[1, 1]` does.
    variety = len(set(re.findall(r"\w+", " ".join(finding.input.args))))
    return (
        3 * finding.is_wanted
        + len(finding.answers)
        + 0.5 * (len(finding.shown_by) + finding.is_askers + finding.is_own)
        + 0.3 * min(variety, 4)
        - awkwardness(finding)
    )


def awkwardness(finding: Finding) -> float:
    """What makes a right solution a worse reference."""
    task = finding.task
    lines = task.canonical_solution.count("\n")
    needs_more = any(library not in sys.stdlib_module_names for library in task.libraries)
    return 0.5 * needs_more + 0.3 * len(constants(task)) + 2 * ("unasked_print" in task.flags) + 0.02 * lines


def _can_be_shown(finding: Finding) -> bool:
    unstated = constants(finding.task)
    text = "".join([*finding.input.args, finding.result.text, *unstated])
    is_plain = not (finding.input.files or finding.input.stdin or finding.input.now or "`" in text)
    return is_plain and len(text) <= _LONGEST_EXAMPLE and len(unstated) <= _MOST_CONSTANTS


def _signs(finding: Finding) -> list[bool]:
    task = finding.task
    code = "\n".join([*task.imports, task.canonical_solution])
    return signs(task.intent, code, kind_of(finding.result.value))
