"""Reads code that was written from the left margin: a whole function, or a function's body."""

import ast
import re
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from snipbench.records.syntax import parameters
from snipbench.scoring import scopes
from snipbench.scoring.assembly import Frame, add_suffix
from snipbench.scoring.replies import Code

DEMONSTRATION = re.compile(r"main$|_?(test|demo|example|check$)")


class Reading(NamedTuple):
    name: str
    statements: list[ast.stmt]
    function: ast.FunctionDef


def standalone(frame: Frame, code: Code) -> Reading | None:
    """None if it holds no answer, such as imports alone."""
    statements = [as_function(frame, each) for each in code.statements if not _is_noise(each)]
    functions = [each for each in statements if isinstance(each, ast.FunctionDef) and not _is_stub(each)]
    function = _choose(frame, functions)
    named = function is not None and function.name in frame.names
    if not named and not all(map(DEMONSTRATION.match, code.lost)):
        raise SyntaxError("the function that does not parse may be the answer")
    if function and not has_return(statements) and (named or not _is_body(frame, statements)):
        add_suffix(frame, function)
        return Reading("function", statements, function)
    if all(isinstance(each, (*scopes.IMPORTS, ast.FunctionDef)) for each in statements) and not function:
        return None
    return _body(frame, statements)


def _body(frame: Frame, statements: list[ast.stmt]) -> Reading:
    if not has_return(statements):
        statements = before_examples(frame, statements) or statements
    outside = [each for each in statements if "*" in scopes.bound([each])]
    body, name = [each for each in statements if each not in outside], "body"
    if frame.wants_expression and not has_return(body):
        if not body or not isinstance(last := body[-1], ast.Expr):
            raise SyntaxError("it gives no value to return")
        body[-1] = ast.Return(last.value)
        name = "expression" if len(body) == 1 else name
    function = frame.function(body + frame.suffix())
    return Reading(name, [*outside, function], function)


def _is_body(frame: Frame, statements: list[ast.stmt]) -> bool:
    """Whether the functions among the statements are only helpers of the others, or the result itself."""
    loose = [each for each in statements if not isinstance(each, scopes.DEFINITIONS)]
    returned = scopes.read(frame.suffix()) - set(frame.parameters)
    if returned & scopes.bound(each for each in statements if each not in loose or not frame.parameters):
        return True
    if frame.wants_expression and not isinstance(statements[-1], ast.Expr):
        return False
    return uses_arguments(frame, [each for each in loose if not scopes.is_print(each)])


def uses_arguments(frame: Frame, statements: list[ast.stmt]) -> bool:
    """An example sets the variables that it uses."""
    unset = set(frame.parameters)
    for each in statements:
        is_simple = isinstance(each, ast.Assign | ast.AugAssign)
        if scopes.read([each]) & (unset if is_simple else unset - scopes.bound([each])):
            return True
        unset -= scopes.bound([each])
    return False


def _choose(frame: Frame, functions: list[ast.FunctionDef]) -> ast.FunctionDef | None:
    """The one with the task's name, or else the first that no other uses and that takes the arguments."""
    by_name = {function.name: function for function in functions}
    for name in frame.task.entry_point, *sorted(frame.names):
        if name in by_name:
            return by_name[name]
    real = [each for each in by_name.values() if each.args.args or not DEMONSTRATION.match(each.name)]

    def unlikeliness(function: ast.FunctionDef) -> tuple[bool, ...]:
        is_helper = function.name in scopes.read(each for each in real if each is not function)
        names, count = parameters(function), len(frame.parameters)
        fits = len(names) - len(function.args.defaults) <= count <= len(names) or function.args.vararg
        return not fits, is_helper, set(names) != set(frame.parameters)

    return min(real or by_name.values(), key=unlikeliness, default=None)


def as_function(frame: Frame, statement: ast.stmt) -> ast.stmt:
    match statement:
        case ast.Assign([ast.Name(name)], ast.Lambda(arguments, value)) if name in frame.names:
            function = frame.function([ast.Return(value)])
            function.name, function.args = name, arguments
            return function
    return statement


def _is_stub(function: ast.FunctionDef) -> bool:
    """As where a reply quotes the prompt before it answers."""
    return all(
        re.fullmatch(r"pass|(return )?\.\.\.|return", ast.unparse(each))
        or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in function.body
    )


def _is_noise(statement: ast.stmt) -> bool:
    """A main guard, or prose that happens to parse, such as `Output: 4`."""
    if isinstance(statement, ast.If):
        return "__name__" in scopes.read([statement.test])
    return isinstance(statement, ast.AnnAssign) and statement.value is None


def before_examples(frame: Frame, statements: list[ast.stmt]) -> list[ast.stmt]:
    """Up to the first `print` or `assert` that calls the task's function."""
    names = frame.names - scopes.bound(statements) - set(frame.parameters)

    def is_answer(each: ast.stmt) -> bool:
        return not ((scopes.is_print(each) or isinstance(each, ast.Assert)) and names & scopes.read([each]))

    return list(takewhile(is_answer, statements))


def has_return(statements: list[ast.stmt]) -> bool:
    with suppress(RecursionError):
        return any(isinstance(node, ast.Return) for node in scopes.own_nodes(statements))
    return False
