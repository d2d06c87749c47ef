"""The burden of proof: whatever no gate names and no rule clears is `unproven-change`."""

import pytest
from msgspec import defstruct
from msgspec.structs import asdict, replace

from evolve.comparator import evaluate as evaluation
from evolve.comparator import specfile
from evolve.comparator.accounts import ledger
from evolve.comparator.evaluate import evaluate
from evolve.comparator.gates.catalogue import GATES
from evolve.spec.document import read_spec
from tests.comparator.reviews import findings, gate_ids, review
from tests.corpus import base, edited, rows

SHIP_WATCH = base("ship-watch")


def fail(*_):
    raise ZeroDivisionError


def accounts(evidence):
    return {change.path: (change.account, change.why or change.gates) for change in evidence.changes}


def test_each_change_says_why_it_passes_or_which_gate_names_it():
    candidate = edited(
        SHIP_WATCH, ("id: wait", "id: rest"), ("1.0.0", "1.1.0"), ("usd: 4", "usd: 3"), ("max: 2", "max: 3")
    )

    assert accounts(review(SHIP_WATCH, candidate)) == {
        "meta.version": ("harmless", "a label, which changes nothing that the loop does"),
        "body[rest]": ("same", "only its name differs"),
        "caps.budget.usd": ("tighter", "a lower limit"),
        "retry.max": ("gated", ("retry-expansion",)),
    }


def with_new_key(part, value):
    kind = defstruct("Newer", [("sandbox", bool, True)], bases=(type(part),), frozen=True, kw_only=True)
    return kind(**asdict(part), sandbox=value)


@pytest.mark.parametrize(
    ("path", "extend"),
    [
        ("retry.sandbox", lambda spec, on: replace(spec, retry=with_new_key(spec.retry, on))),
        (
            "body[check].sandbox",
            lambda spec, on: replace(spec, body=(with_new_key(spec.body[0], on), *spec.body[1:])),
        ),
    ],
)
def test_a_key_that_is_added_to_the_model_fails_closed(monkeypatch, path, extend):
    def read_newer(content):
        document = read_spec(content)
        return replace(document, spec=extend(document.spec, b"# off" not in content))

    monkeypatch.setattr(specfile, "read_spec", read_newer)
    monkeypatch.setattr("evolve.comparator.comparison.read_file", specfile.SpecFile)

    evidence = evaluate(SHIP_WATCH.encode(), f"{SHIP_WATCH}# off\n".encode())

    assert accounts(evidence)[path] == ("gated", ("unproven-change",))


@pytest.mark.parametrize(
    ("module", "name"), [(evaluation, "diff"), (ledger, "edits_of"), (ledger, "_reason")]
)
def test_a_diff_that_cannot_be_computed_is_unproven(monkeypatch, module, name):
    monkeypatch.setattr(module, name, fail)

    evidence = evaluate(SHIP_WATCH.encode(), edited(SHIP_WATCH, ("usd: 4", "usd: 3")).encode())

    assert findings(evidence, "unproven-change")[0].message.startswith("could not tell")
    assert evidence.summary == "the changes could not be listed"


@pytest.mark.parametrize(
    "name", ["one more iteration", "command changed", "tool added", "breakpoint removed"]
)
def test_a_change_whose_gate_is_forgotten_is_unproven(monkeypatch, name):
    (row,) = (each for each in rows("gates") if each["name"] == name)
    monkeypatch.setattr(evaluation, "GATES", [gate for gate in GATES if gate.id not in row["requires"]])

    assert "unproven-change" in gate_ids(review(row["base"], row["candidate"]))


@pytest.mark.parametrize("key", ["notify: { policy: on-failure, channels: [ops] }\n", "caps:\n"])
def test_findings_about_a_deleted_key_point_to_its_lines_in_the_base(key):
    start = SHIP_WATCH.index(key)
    end = SHIP_WATCH.index("retry:") if key == "caps:\n" else start + len(key)
    lines = range(SHIP_WATCH.count("\n", 0, start) + 1, SHIP_WATCH.count("\n", 0, end) + 1)

    evidence = review(SHIP_WATCH, SHIP_WATCH[:start] + SHIP_WATCH[end:])

    found = [finding for gate in evidence.gates for finding in gate.findings]
    assert {(each.line, each.base_line in lines) for each in (*found, *evidence.changes)} == {(None, True)}


@pytest.mark.parametrize(
    "prompt",
    [
        "|\n      Fix it.\n\n      It's {} safe.\n      Stop.",
        ">-\n      Fix it.\n      It's {} safe.\n      Stop.",
        "Fix it.\n      It's {} safe.\n      Stop.",
        "'Fix ''it''.\n      It''s {} safe.\n      Stop.'",
        '"Fix \\"it\\".\\n\\u00e9\\\n      It\'s {} safe.\n      Stop."',
    ],
    ids=["literal", "folded", "plain", "single", "double"],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_changed_prompt_points_to_the_line_of_the_changed_words(prompt, line_end):
    written = '"The rollout is red (attempt ${state.attempts}). Make the smallest safe fix."'
    before, after = (edited(SHIP_WATCH, (written, prompt.format(word))) for word in ("always", "never"))

    evidence = review(before.replace("\n", line_end), after.replace("\n", line_end))

    line = after.count("\n", 0, after.index("never")) + 1
    (finding,), (change,) = findings(evidence, "instructions-changed"), evidence.changes
    assert (finding.line, finding.base_line, change.line) == (line, line, line)
    assert [span.text for span in finding.words if span.kind != "same"] == ["always", "never"]


def test_a_key_deleted_from_a_renamed_step_goes_by_the_new_id():
    candidate = edited(SHIP_WATCH, ("id: confirm\n    when: \"${state.status == 'red'}\"", "id: ask"))

    assert set(accounts(review(SHIP_WATCH, candidate))) == {"body[ask]", "body[ask].when"}
