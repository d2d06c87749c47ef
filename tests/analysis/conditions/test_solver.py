from collections import Counter
from itertools import product
from random import Random

import pytest

from evolve.analysis.conditions.domains import ANYTHING, COUNT, MISSING, Domain, of_type
from evolve.analysis.conditions.solver import Answer, Solver
from evolve.analysis.conditions.witnesses import scope_of
from evolve.spec.expressions.evaluator import compile_expression
from evolve.spec.expressions.parser import parse_condition
from evolve.spec.expressions.tree import references
from evolve.spec.values import UNDEFINED, truthy

DOMAINS = {
    "i": of_type("int"),
    "j": of_type("int"),
    "k": of_type("int"),
    "saved": of_type("int") | MISSING,
    "x": of_type("number"),
    "y": of_type("number") | MISSING,
    "text": of_type("string"),
    "colour": of_type("enum[red,green]"),
    "flag": of_type("boolean"),
    "items": of_type("list"),
    "report": of_type("json"),
    "iteration": COUNT,
}
OVERFLOW = "i * {0} * {0} - j * {0} * {0}".format("1" + "0" * 200)
INTS = range(-4, 8)
EVERY_VALUE = {
    "i": INTS,
    "j": INTS,
    "saved": [*INTS, UNDEFINED],
    "x": [n / 4 for n in range(-6, 17)],
    "text": ["", "red", "green", "zebra", "0", "1", "01", "2.5", "9", "-3", "a"],
    "colour": ["red", "green"],
    "flag": [True, False],
    "report": [None, True, False, 0, 1, 2, 2.5, -1, "", "red", "1", "7", " ", [], [2], {}],
}


def domain_of(name):
    return DOMAINS.get(name[0], DOMAINS["i"])


def counterexample(premise, conclusion):
    return Solver().counterexample([parse_condition(premise)], [parse_condition(conclusion)], domain_of)


def holds(condition, values):
    return truthy(compile_expression(parse_condition(condition))(scope_of(values)))


@pytest.mark.parametrize(
    ("premise", "conclusion"),
    [
        ("i < 5", "i <= 4"),
        ("!(i >= 5)", "i < 5"),
        ("saved < 5", "!(saved >= 5)"),
        ("(i < 5) == true", "5 > i"),
        ("i + 1 <= 5", "i < 5"),
        ("10 - 2 * i > 0", "i < 5"),
        ("i < 2 + 3", "i < 5"),
        ("i < j && j < k", "i < k"),
        ("i < j && j < 5", "i < 4"),
        ("i + j < 3", "j + i <= 4"),
        ("i / j > 0.9", "i / j >= 0.5"),
        ("i % 2 == 0 && flag", "0 == i % 2"),
        ("colour != 'red'", "colour == 'green'"),
        ("flag", "flag == true"),
        ("iteration != 0", "iteration > 0"),
        ("items.length", "items.length >= 1"),
        ("report.count > 0", "report && report.count >= 0"),
        ("report.length > 0", "report && report.length > 0"),
        ("report.passed > report.total", "report.total <= report.passed"),
        ("'a' in items && flag", "flag && 'a' in items || i > 0"),
        ("text > '2026'", "'2026' <= text"),
        ("saved <= i - 1", "saved <= i"),
        ("x >= y + 5", "x >= y"),
        ("x + 1 < saved", "x < saved"),
        ("i <= j * 2 + 1", "i <= j * 2 + 3"),
        ("(saved || 0) < 3", "(saved || 0) < 5"),
    ],
)
def test_an_implication_is_proved(premise, conclusion):
    assert counterexample(premise, conclusion).impossible


@pytest.mark.parametrize(
    ("premise", "conclusion"),
    [
        ("x < 5", "x <= 4"),
        ("x > 0.1 && x < 0.2", "false"),
        ("!(saved >= 5)", "saved < 5"),
        ("i <= j", "i < j"),
        ("i > 0 && i < j && j < k", "k < 2"),
        ("i + j < 5", "i + j < 3"),
        ("i % 7 == 3", "i == 3"),
        ("report", "report == true"),
        ("report.a.b == 'x'", "report.c"),
        ("items.length > 2", "items.length > 3"),
        ("'a' in items", "'b' in items"),
        ("text.trim", "false"),
        ("text != 'other'", "text == ''"),
        ("text < 5 && text > 4", "false"),
        ("i - j > 10 && j > 10", "false"),
    ],
)
def test_a_counterexample_replays(premise, conclusion):
    values = counterexample(premise, conclusion).values

    assert holds(premise, values)
    assert not holds(conclusion, values)


@pytest.mark.parametrize(
    "possible",
    [
        "i * i == 1522756",
        "i * 0.000000000000000001 + 1 > 1",
        "i > 100000000000000000000",
        "i / 0 > 0 && !(i / -0 > 0)",
        f"!({OVERFLOW} < 5) && !({OVERFLOW} >= 5)",
    ],
)
def test_what_the_samples_miss_is_never_called_impossible(possible):
    assert not counterexample(possible, "false").impossible


LOOSE = {
    "n": of_type("int") | Domain(values=(-1,)) | ANYTHING,
    "m": ANYTHING | of_type("int"),
    "colour": ANYTHING | of_type("enum[red,green]"),
    "report": of_type("json"),
}


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("n != 0 && m > 2", [1, 3]),
        ("n > 0", [1]),
        ("!(n > 0) && n != 0", [None]),
        ("n < 0", [-1]),
        ("n < 0 || m > 7", [0, 8]),
        ("n == 'many' || !(m >= 0)", [0, UNDEFINED]),
        ("n > 0 && n < 1", [pytest.approx(0.5, abs=0.4)]),
        ("colour != 'red'", ["green"]),
        ("report.count > 0", [{"count": 1}]),
    ],
)
def test_a_witness_has_the_plainest_values_that_can_show_it(condition, expected):
    answer = Solver().satisfy([(parse_condition(condition), True)], lambda name: LOOSE[name[0]])

    assert list(answer.values.values()) == expected
    assert not any(value is True for value in answer.values.values())  # which Python takes for 1


def test_the_packages_worked_example_is_true():
    new, old = "5 >= i && flag", "i < 5 && flag"

    assert counterexample(new, old).values == {("i",): 5, ("flag",): True}
    assert counterexample(old, new).impossible


def test_arithmetic_between_two_variables_cannot_be_rewritten():
    assert counterexample("i + 1 <= j", "i < j") == Answer()


def test_a_pinned_name_keeps_its_value():
    pinned = {("i",): Domain(values=(41,)), ("j",): of_type("int")}

    assert Solver().satisfy([(parse_condition("j == i"), True)], pinned.get).values == {
        ("i",): 41,
        ("j",): 41,
    }


def test_large_conditions_need_no_product_of_their_variables():
    strict = " && ".join(f"(a{n} < 3 || b{n} > 7)" for n in range(50))
    loose = " && ".join(f"(b{n} > 6 || a{n} < 4)" for n in reversed(range(50)))

    assert counterexample(strict, loose).impossible
    assert holds(loose, counterexample(loose, strict).values)


def test_a_long_chain_of_equalities_between_tests_ends():
    chain = " == ".join(f"(i * j < {n})" for n in range(100))

    assert not counterexample(chain, "false").impossible


def test_a_hard_question_ends_undecided():
    pigeons = [f"p{n}" for n in range(12)]
    apart = [
        parse_condition(f"{a} != {b} && {a} > 0 && {a} < 12") for a, b in product(pigeons, pigeons) if a < b
    ]
    apart.append(parse_condition("p11 > 0 && p11 < 12 && p9 > 0 && p9 < 12"))

    answer = Solver().satisfy([(condition, True) for condition in apart], domain_of)

    assert (answer.values, answer.impossible) == (None, False)


CONSTANTS = ["0", "1", "2", "3", "2.5", "-1", "'red'", "''", "'1'", "true", "null"]


def random_condition(chance, names, depth=2):
    def term():
        name = chance.choice(names)
        return chance.choice(
            [name, name, f"{name} {chance.choice('+-*/%')} {chance.choice(names + CONSTANTS)}"]
        )

    if depth and chance.random() < 0.5:
        left, right = (random_condition(chance, names, depth - 1) for _ in range(2))
        return f"{chance.choice(['', '!'])}({left}) {chance.choice(['&&', '||', '&&', '=='])} ({right})"
    operator = chance.choice(["==", "!=", "<", "<=", ">", ">=", "in"])
    return chance.choice(
        [term(), f"{term()} {operator} {term()}", *[f"{term()} {operator} {chance.choice(CONSTANTS)}"] * 3]
    )


@pytest.mark.parametrize("seed", range(10))
def test_implication_agrees_with_brute_force(seed):
    chance = Random(seed)
    answers = Counter()
    for _ in range(60):
        names = chance.sample(list(EVERY_VALUE), chance.randint(1, 2))
        answers[checked_by_brute_force(random_condition(chance, names), random_condition(chance, names))] += 1

    assert answers["proved"] >= 12 and answers["refuted"] >= 24 and answers["undecided"] <= 15


@pytest.mark.parametrize("shifted", ["i", "saved", "x", "text", "flag", "report"])
def test_margins_agree_with_brute_force(shifted):
    conditions = [
        form.format(f"{shifted}{margin}")
        for form in ("j < {}", "j <= {}", "j == {}", "!(j >= {})")
        for margin in ("", " + 1", " - 0.5")
    ]
    answers = Counter(checked_by_brute_force(*pair) for pair in product(conditions, repeat=2))

    assert answers["proved"] >= 18 and answers["undecided"] <= answers.total() * 0.3


def checked_by_brute_force(premise, conclusion):
    answer = counterexample(premise, conclusion)
    names = [each.names for each in references(parse_condition(premise), parse_condition(conclusion))]
    states = (dict(zip(names, row, strict=True)) for row in product(*(EVERY_VALUE[n[0]] for n in names)))

    if answer.values is not None:
        assert holds(premise, answer.values)
        assert not holds(conclusion, answer.values)
        return "refuted"
    if answer.impossible:
        wrong = [state for state in states if holds(premise, state) and not holds(conclusion, state)]
        assert not wrong, (premise, conclusion)
        return "proved"
    return "undecided"


def test_an_answer_for_one_domain_is_not_given_for_another():
    is_one = [(parse_condition("value == 1"), True)]

    answers = [Solver().satisfy(is_one, lambda name, held=held: Domain(values=(held,))) for held in (1, True)]

    assert [each.impossible for each in answers] == [False, True]


def test_a_question_that_was_answered_before_still_counts_against_the_steps(monkeypatch):
    monkeypatch.setattr("evolve.analysis.conditions.solver.STEPS_IN_ALL", 100)
    wanted = [(parse_condition("i < 5 && j > i"), True)]

    def answered():
        solver = Solver()
        return [solver.satisfy(wanted, domain_of).values is not None for _ in range(10)]

    first = answered()

    assert (first[0], first[-1]) == (True, False)
    assert answered() == first
