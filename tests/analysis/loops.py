"""Small loops for tests."""

from evolve.analysis.facts import Facts
from evolve.spec.document import read_spec


def spec_of(text):
    document = read_spec(text.encode())
    assert document.spec, document.problems
    return document.spec


def facts_of(text):
    return Facts(spec_of(text))
