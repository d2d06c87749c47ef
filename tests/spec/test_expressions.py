import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolve.spec.caching import cached_by_text
from evolve.spec.expressions.evaluator import compile_expression, compile_template
from evolve.spec.expressions.parser import ExpressionError, parse_condition, parse_template
from evolve.spec.expressions.tree import (
    PRECEDENCE,
    Binary,
    Constant,
    Reference,
    Unary,
    names_under,
    references,
    show,
    show_template,
)
from evolve.spec.limits import MAX_EXPRESSION_DEPTH, MAX_SPEC_BYTES
from evolve.spec.values import to_text, type_of
from tests.corpus import rows

HEAD, *RECORDED = rows("expressions")
SCOPE = HEAD["context"]

LEAVES = [
    *map(Constant, (None, True, 0.0, 2.5, 1e21, 1e-7, "", "é😀", "'\"\\\n\t\r}")),
    *(Reference(("state", name)) for name in (*SCOPE["state"], "gone")),
]
PIECES = [*PRECEDENCE, *"()!.'\"\\{}[ \n1", "${", "not ", "state", ".word", "null", "é", "\ud800"]


def value_of(text):
    return compile_expression(parse_condition(text))(SCOPE)


def answer(text):
    try:
        value = value_of(text)
    except ExpressionError:
        return {"expr": text, "error": True}
    return {"expr": text, "type": type_of(value), "text": to_text(value)}


def test_every_recorded_expression_gives_the_recorded_answer():
    assert [answer(row["expr"]) for row in RECORDED] == RECORDED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-7 % 2", "-1"),
        ("1 / (-4 % 2)", "-Infinity"),
        ("5 % (1 / 0)", "5"),
        ("(1 / 0) % 5", "NaN"),
        ("true in state.list", "false"),
        ("'toString' in state.map", "true"),
        ("!!state.word.trim", "true"),
        ("state.none.keys", "function keys() { [native code] }"),
        ("state.word.trim == state.two.trim", "true"),
        ("state.map.keys", "undefined"),
        ("state.true", "undefined"),
    ],
)
def test_corners_follow_javascript(text, expected):
    assert to_text(value_of(text)) == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("a = 1", "`==`"),
        ("a === 1", "`==`"),
        ("a | b", "`||`"),
        ("a.includes(1)", "no calls"),
        ("a in [1]", "no lists"),
        ("${a} == 1", "wrapped whole"),
        ("state.constructor", "another name"),
        ("state.__proto__", "another name"),
        ("9" * 400, "quote it"),
        ("${\xa0a}", "a plain one"),
        ("a\f> 1", "a plain one"),
    ],
)
def test_a_mistake_gets_advice(text, advice):
    with pytest.raises(ExpressionError) as raised:
        parse_condition(text)
    assert advice in raised.value.help


@pytest.mark.parametrize("missing", ["null", "gone"])
def test_a_missing_value_is_no_key_of_a_mapping_but_is_spelled_out_in_text(missing):
    scope = {"keys": {"null": 1, "undefined": 1}, "text": "null undefined"}
    found = [compile_expression(parse_condition(f"{missing} in {name}"))(scope) for name in scope]
    assert found == [False, True]


def test_a_template_writes_each_value_as_text():
    template = parse_template("$HOME ${state.list}${ '}' } { ${state.gone}")
    assert compile_template(template)(SCOPE) == "$HOME 2,ab,} { undefined"
    assert show_template(template) == "$HOME ${state.list}${'}'} { ${state.gone}"


@pytest.mark.parametrize("text", ["${", "${}", "${'}", "a ${1} ${2", "${ ${1} }", "${a\ufeff}"])
def test_a_broken_template_is_refused(text):
    with pytest.raises(ExpressionError):
        parse_template(text)


def test_spellings_of_one_expression_give_one_tree():
    trees = {parse_condition(text) for text in ('${ not (a . b) and "x" }', "!a.b&&'x'")}
    assert [show(tree) for tree in trees] == ["!a.b && 'x'"]


def test_the_cache_of_parsed_texts_holds_a_spec_but_not_ever_more():
    parsed = []
    parse = cached_by_text(parsed.append)
    texts = [str(n).ljust(MAX_SPEC_BYTES // 10) for n in range(20)]

    for text in (*texts[:9], *texts, texts[0]):
        parse(text)

    assert parsed == [*texts, texts[0]]


def test_true_and_one_are_different_trees():
    assert len({parse_condition("a == true"), parse_condition("a == 1"), parse_condition("a == 1.0")}) == 2


def test_references_come_once_each_in_order():
    template = parse_template("env.PROSE ${env.B + state.a.x} ${env.A || env.B || env}")
    assert [show(each) for each in references(*template)] == ["env.B", "state.a.x", "env.A", "env"]
    assert names_under("env", *template) == ("B", "A")


def deep(levels):
    more = levels - 1
    return ["1" + "+1" * more, "!" * more + "1", "(" * more + "1" + ")" * more]


@pytest.mark.parametrize("text", deep(MAX_EXPRESSION_DEPTH), ids=["chain", "prefixes", "brackets"])
def test_the_deepest_expression_can_be_hashed_printed_and_run(text):
    tree = parse_condition(text)
    assert {parse_condition(show(tree) + " ")} == {tree}
    assert value_of(text) in (MAX_EXPRESSION_DEPTH, False, 1)


@pytest.mark.parametrize(
    "text", [*deep(MAX_EXPRESSION_DEPTH + 1), *deep(100_000), "1+(" * 100, "a" + ".a" * 5000], ids=len
)
def test_an_endless_expression_is_refused(text):
    with pytest.raises(ExpressionError, match="more than"):
        parse_condition(text)


@pytest.mark.parametrize("length", [90, 91, 200, 2000])
@pytest.mark.parametrize(("operator", "other"), [(" || ", "0"), (" and ", "1")])
def test_a_long_chain_of_alternatives_or_requirements_is_not_too_deep(length, operator, other):
    text = operator.join([other] * (length - 1) + ["7"])
    assert value_of(text) == 7
    if length <= 200:
        assert parse_condition(show(parse_condition(text))) == parse_condition(text)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("a AND b", "write `and`"),
        ("a not in b", "not (a in b)"),
        ("a > 1e3", "no exponents"),
        ("a == \u201cb\u201d", "straight quotes"),
        ("${NAME:-x}", "`$NAME`"),
        ("${{ a }}", "single braces"),
    ],
)
def test_a_habit_of_another_language_gets_advice(text, advice):
    with pytest.raises(ExpressionError) as raised:
        parse_condition(text)
    assert advice in raised.value.help


def random_tree(random, height):
    if not height or random.random() < 0.2:
        return random.choice(LEAVES)
    if random.random() < 0.2:
        return Unary(random.choice("!-"), random_tree(random, height - 1))
    return Binary(
        random.choice(list(PRECEDENCE)), random_tree(random, height - 1), random_tree(random, height - 1)
    )


@given(st.randoms(use_true_random=False))
def test_any_tree_prints_parses_back_and_evaluates(random):
    tree = random_tree(random, 4)
    assert parse_condition(show(tree)) == tree
    assert type_of(compile_expression(tree)(SCOPE)) != "function"


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_parses_or_gets_a_printable_message(text):
    for parse in (parse_condition, parse_template):
        try:
            hash(parse(text))
        except ExpressionError as error:
            assert str(error).isprintable()
            assert error.help
