"""Each value here is also what the npm `yaml` package, Loopy's reader, gives."""

import json
import subprocess
import sys
from random import Random

import pytest

from evolve.spec.document import read_spec
from evolve.spec.reading.builder import read_value
from evolve.spec.reading.scanner import CoreScanner
from evolve.spec.reading.shortcuts import Entry, QuickScanner
from evolve.spec.reading.text import Mark, Unreadable
from evolve.spec.reading.vendored import MarkedYAMLError
from evolve.spec.values import same_json
from tests.corpus import PROJECT, base, rows
from tests.spec.helpers import BASES, refusal, value_of

READ = [
    (
        "[no, on, 1_000, 2027-01-02, 0b1, 1:30, -0x1]",
        ["no", "on", "1_000", "2027-01-02", "0b1", "1:30", "-0x1"],
    ),
    ("[031, 3e5, 0x10, 0o17, 4.0, +.5, '5']", [31, 300000, 16, 15, 4, 0.5, "5"]),
    ("[~, Null, TRUE, tRUE, 9007199254740993]", [None, None, True, "tRUE", 9007199254740992]),
    (
        "[!!str 1, !!int '2', !!float 1.5, ! 3, !!seq [], !<tag:yaml.org,2002:str> 4]",
        ["1", 2, 1.5, "3", [], "4"],
    ),
    ("{b: 0, 10: 0, true: 0, 0x2: 0, 1.50: 0}", {"2": 0, "10": 0, "b": 0, "true": 0, "1.5": 0}),
    ("a:\tx\ty\t# note\nb:\t[1,\t2]\t\n\t\nc:\n -\tz", {"a": "x\ty", "b": [1, 2], "c": ["z"]}),
    ('{\n\t"a":1,\n\t"b" :[\n\t\t"c"\n\t]\n}\n\t', {"a": 1, "b": ["c"]}),
    (
        "[?a, b?, :c, d:e, http://x/y?z, f: g, {h:}]",
        ["?a", "b?", ":c", "d:e", "http://x/y?z", {"f": "g"}, {"h": None}],
    ),
    ("a: [\n  1,\n]\nb: a#b", {"a": [1], "b": "a#b"}),
    ("a: one\n  two\n\n  three", {"a": "one two\nthree"}),
    ("a: 'it''s \n  so\n\n  far'", {"a": "it's so\nfar"}),
    ('a: "\\ud83d\\ude00 \\x41\\/\\L \\\n   b"', {"a": "😀 A/\u2028 b"}),
    ("a: |\t# note\r\n  x\r\n   \ty\r\n\r\n  # z\r\n\r\nb: 1", {"a": "x\n \ty\n\n# z\n", "b": 1}),
    ("- >\n  a\n  b\n\n  c\n   d\n  e\n- |+\n  f\n\n- |-2\n    g\n", ["a b\nc\n d\ne\n", "f\n\n", "  g"]),
    ("a: |\n  no final line break", {"a": "no final line break\n"}),
    (
        "a: 1 # \u2028b: 2\nc: x\x85\ufeff\x1b[0m\nd: '\u2029'",
        {"a": 1, "c": "x\x85\ufeff\x1b[0m", "d": "\u2029"},
    ),
    ("-\u2028a: 1\n---\x85: 2\n...\u2029: 3", {"-\u2028a": 1, "---\x85": 2, "...\u2029": 3}),
    ("[{null: 1}, {~: 2}]", [{"": 1}, {"": 2}]),
    ("[&a 1, *a, &a [&a 2], *a]", [1, 1, [2], 2]),
    ("a: &a {x: 1}\nb: {<<: *a}", {"a": {"x": 1}, "b": {"<<": {"x": 1}}}),
    ("\ufeff%YAML 1.2\n---\n? a\n: b\n...\n", {"a": "b"}),
]

REFUSED = [
    (b"a: 1\nb: caf\xe9", 2, 7, "not UTF-8"),
    ("a: 1".encode("utf-16"), 1, 1, "not UTF-8"),
    ("a: 1".encode("utf-16-le"), 1, 2, "not UTF-8"),
    ("a: 1\rb: 2", 1, 5, "carriage return"),
    ("a: 1\n\ufeffb: 2", 2, 1, "U+FEFF"),
    ('a: "\\ud800"', 1, 4, "surrogate"),
    ('a: "\\UFFFFFFFF"', 1, 5, "not an escape"),
    ('a: "C:\\work"', 1, 7, "not an escape"),
    ('a: "x\\\n\n  y"', 1, 6, "readers differ"),
    ("a: |2\n   x\n   \n", 1, 4, "readers differ"),
    ("a: |\n    \n  x", 1, 4, "readers differ"),
    ("a: |+\n  ", 1, 4, "readers differ"),
    ("%YAML 1.1\n---\na: no", 1, 1, "directive"),
    ("%TAG ! tag:x\n---\na: 1", 1, 1, "directive"),
    ("a: !!binary aGk=", 1, 4, "core schema"),
    ("a: !env HOME", 1, 4, "core schema"),
    ("a: !!float 1", 1, 4, "`!!float`"),
    ("a: !!str [b]", 1, 4, "`!!str`"),
    ("a: -.inf", 1, 4, "not finite"),
    ("a: 1e999", 1, 4, "not finite"),
    ("a: 1\nb: 2\n'a': 3", 3, 1, "also on line 1"),
    ("{1: a, '1': b}", 1, 8, "also on line 1"),
    ("{~: a, '': b}", 1, 8, "also on line 1"),
    ("a: 1\n<<<<<<< HEAD\nb: 2\n=======\nb: 3", 2, 1, "merge conflict"),
    (": a: b", 1, 1, "key is missing"),
    ("[a]: b", 1, 1, "list or a mapping"),
    ("a: &k x\n*k : y", 2, 1, "cannot be an alias"),
    ('"__proto__": 1', 1, 1, "`__proto__`"),
    ("a: &a 1\nb: &a [*a]", 2, 8, "inside the value"),
    ("a: *.md", 1, 4, "no earlier anchor"),
    ("a: 1\n---\nb: 2", 2, 1, "second document"),
    ("a:\n\tb: 1", 2, 2, "tab"),
    ("a:\n \tb: 1", 2, 3, "tab"),
    ("a: |\n\tb", 2, 1, "tab"),
    ("k: [&x \n ,a]", 2, 2, "has no value"),
    ("k: {!!str \n ,a}", 1, 5, "key is missing"),
    ("a: [1,\nb: 2]", 2, 1, "still open"),
    ('a: "x\nb: y"', 1, 4, "not indented enough"),
    ("a:\n|\n x", 2, 1, "not indented enough"),
    ("a: 'x'#b", 1, 7, "space before"),
    ("a: 'x", 1, 4, "never closed"),
    ("a: > b", 1, 4, "cannot follow"),
    ("a: b: c", 1, 5, "`:` cannot"),
    ("a: 1\nb\nc: 2", 2, 1, "no `key:`"),
    ("a: [${x}]", 1, 6, "expected `,`"),
    ("a:\xa01\nb: 2", 1, 3, "no-break space"),
    ("a: 1\nb:\xa02\nc: 3", 2, 3, "no-break space"),
    ("a: @b", 1, 4, "cannot start with `@`"),
    ("```yaml\na: 1\n```", 1, 1, "Markdown"),
]


def random_json(chance, depth=3):
    def text():
        return "".join(chance.choices("a1 :#-,[{\"'\\/\n\t\0\x85\u2028é😀", k=chance.randint(0, 6)))

    if depth and chance.random() < 0.6:
        items = [random_json(chance, depth - 1) for _ in range(chance.randint(0, 3))]
        return chance.choice((items, {text(): item for item in items}))
    number = chance.uniform(-1, 1) * 10.0 ** chance.choice((-320, -7, 0, 16, 308))
    return chance.choice((None, True, False, text(), text(), number))


@pytest.mark.parametrize(("text", "expected"), READ)
def test_yaml_is_read_as_1_2_with_the_core_schema(text, expected):
    assert repr(value_of(text)) == repr(expected)


@pytest.mark.parametrize(("text", "line", "column", "cause"), REFUSED)
def test_what_readers_could_differ_on_is_refused_where_it_stands(text, line, column, cause):
    *position, message = refusal(text)
    assert position == [line, column]
    assert cause in message


def answer(text):
    try:
        return {"value": value_of(text)}
    except ValueError:
        return {}


def test_awkward_files_get_the_recorded_answer_of_loopys_reader_or_a_known_refusal():
    for row in rows("yaml"):
        expected = {"value": row["value"]} if "value" in row and not row.get("refused_here") else {}
        assert same_json(answer(row["yaml"]), expected), row


def tokens_of(scanner):
    try:
        while not scanner.done:
            scanner.fetch_more_tokens()
    except (Unreadable, MarkedYAMLError) as error:
        return type(error), getattr(error, "problem", None) or str(error)
    return [each for token in scanner.tokens for each in written_out(token)]


def written_out(token):
    if type(token) is not Entry:
        return [(token.id, getattr(token, "value", None), token.start_mark)]
    key, value = token.scalars
    colon = Mark(key.start_mark.line, key.start_mark.column + len(key.value))
    scalars = [("<scalar>", each.value, each.start_mark) for each in (key, value)]
    return [("?", None, token.start_mark), scalars[0], (":", None, colon), scalars[1]]


def test_the_scanners_shortcuts_change_no_token():
    for text in (*map(base, BASES), *(row["yaml"] for row in rows("yaml"))):
        assert tokens_of(QuickScanner(text)) == tokens_of(CoreScanner(text)), text


@pytest.mark.parametrize("indent", [None, 0, 2, "\t"])
@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_any_json_is_read_as_json(indent, separators):
    for value in (random_json(Random(seed)) for seed in range(60)):
        assert same_json(value_of(json.dumps(value, indent=indent, separators=separators)), value)


@pytest.mark.parametrize("name", BASES)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.rstrip("\n"),
        lambda text: "---\n" + text.replace("\n", " \t\n") + "...\n",
        lambda text: json.dumps(value_of(text), indent="\t", sort_keys=True),
    ],
    ids=["windows", "no final line break", "markers and trailing space", "json"],
)
def test_a_spec_saved_another_way_is_the_same_spec(name, resave):
    clean = read_spec(base(name).encode()).spec
    assert clean
    assert read_spec(resave(base(name)).encode()).spec == clean


def test_a_plain_value_that_does_not_read_raises_one_line():
    with pytest.raises(ValueError, match=r"^line 2, column 1: the key `a` is also on line 1; keep one"):
        read_value(b"a: 1\na: 2")


def test_reading_loads_only_the_parser_and_leaves_strictyaml_whole():
    script = """
import sys
from evolve.spec.reading.builder import read_value
print(read_value(b"a: 1"), "dateutil" in sys.modules)
import strictyaml
print(strictyaml.load("a: 1").data, read_value(b"[2]"))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=PROJECT, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["{'a': 1} False", "{'a': '1'} [2]"]
