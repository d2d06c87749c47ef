from evolve.spec.document import read_spec
from evolve.spec.reading.builder import read_tree, read_value
from tests.corpus import base, edited

BASES = ("bare-minimum", "lint-sweep", "nightly-health", "ship-watch")


def minimal(*edits, step=None, then=""):
    """The smallest sample spec, with edits, one more step, and more top-level keys."""
    if step:
        edits += (("terminate:", f"  - {step}\nterminate:"),)
    return read_spec((edited(base("bare-minimum"), *edits) + then).encode())


def codes(document):
    return [problem.code for problem in document.problems]


def value_of(text):
    return read_value(text.encode())


def refusal(text):
    """The first problem in reading, as (line, column, message)."""
    _, problems = read_tree(text if isinstance(text, bytes) else text.encode())
    assert problems, "the text was read"
    return problems[0].line, problems[0].column, problems[0].message
