from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.parser import ExpressionError, parse_condition
from evolve.spec.values import to_text, type_of
from tests.corpus import rows

HEAD, *RECORDED = rows("expressions")


def value_of(text):
    return compile_expression(parse_condition(text))(HEAD["context"])


def answer(text):
    try:
        value = value_of(text)
    except ExpressionError:
        return {"expr": text, "error": True}
    return {"expr": text, "type": type_of(value), "text": to_text(value)}


def test_every_recorded_expression_gives_the_recorded_answer():
    assert [answer(row["expr"]) for row in RECORDED] == RECORDED
