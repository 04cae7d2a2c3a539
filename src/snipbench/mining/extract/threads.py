"""Chooses a thread's snippets, and ranks them."""

from collections.abc import Iterator

from snipbench.errors import Rejected
from snipbench.mining.extract.blocks import Statement, code_blocks, read_block
from snipbench.mining.extract.snippets import Candidate, candidates, given_by_answer, given_by_question
from snipbench.mining.extract.titles import clean_title, other_kind
from snipbench.mining.wrap.intent import Intent
from snipbench.pipeline.params import ExtractParams
from snipbench.records.posts import Pair, Post, Snippet, Thread


def extract(thread: Thread, params: ExtractParams) -> Pair:
    """Raises Rejected if the thread is not a how-to question with a snippet."""
    intent = clean_title(thread.title)
    if not any(map(str.isalnum, intent)):
        raise Rejected("not_how_to", "the title asks nothing")
    if kind := other_kind(intent):
        raise Rejected("not_how_to", f"the title reads as a request for {kind}")
    return Pair(
        id=thread.id,
        origin=thread.origin,
        language=thread.language,
        intent=intent,
        intent_source="title",
        snippets=_snippets(thread, params)[: params.max_snippets],
    )


def _snippets(thread: Thread, params: ExtractParams) -> list[Snippet]:
    answers = [(answer, blocks) for answer in thread.answers if (blocks := _blocks(answer))]
    if not answers:
        raise Rejected("no_code", "no answer has a code block")
    if not any(block for _, blocks in answers for block in blocks):
        raise Rejected("syntax_error", "no code block in the answers can be read as Python")
    printing = Intent(thread.title).asks_to_print
    question = _blocks(thread.question)
    given = given_by_question([statement for block in question for statement in block])
    ranked = []
    for answer, blocks in answers:
        found = _candidates(blocks, given, printing=printing)
        short = [candidate for candidate in found if _lines(candidate) <= params.max_lines]
        for place, candidate in enumerate(sorted(short, key=lambda candidate: candidate.example is None)):
            ranked.append((_rank(answer, candidate, place), answer, candidate))
    # The asker's own attempt is what did not work, and answers often quote it.
    seen = {candidate.shape for candidate in _candidates(question, [], printing=printing)}
    snippets = []
    for _, answer, candidate in sorted(ranked, key=lambda entry: entry[0]):
        if candidate.shape not in seen:
            seen.add(candidate.shape)
            examples = [candidate.example] if candidate.example else []
            snippets.append(Snippet(code=candidate.code, answer_id=answer.id, examples=examples))
    if not snippets:
        raise Rejected("no_snippet", f"no answer has a solution of at most {params.max_lines} lines")
    return snippets


def _blocks(post: Post) -> list[list[Statement]]:
    return [read_block(block) for block in code_blocks(post.body)]


def _candidates(
    blocks: list[list[Statement]], given: list[Statement], *, printing: bool
) -> Iterator[Candidate]:
    for block in blocks:
        yield from candidates(block, given, printing=printing)
        given = given + given_by_answer(block)


def _lines(candidate: Candidate) -> int:
    return sum(1 for line in candidate.code.split("\n") if line.strip())


def _rank(answer: Post, candidate: Candidate, place: int) -> tuple[int, bool, int, bool]:
    """Lowest first. Each answer's best precedes any second best: independent solutions are worth more."""
    return place, not answer.accepted, -(answer.score or 0), candidate.example is None
