import re
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolve.errors import Refused
from evolve.lifecycle.merging.edits import edits
from evolve.lifecycle.merging.merge import merged
from evolve.lifecycle.merging.reversals import taken_back
from tests.corpus import base, edited

SPEC = base("ship-watch")
PROSE = 'prompt: "The rollout is red (attempt ${state.attempts}). Make the smallest safe fix."'
BLOCK = edited(
    SPEC, (PROSE, "prompt: |\n      The rollout is red.\n      Fix it, and be brief.\n      Then stop.")
)
CONFIRM = SPEC[SPEC.index("  - id: confirm") : SPEC.index("  - id: redeploy")]
CAREFUL = ("safe fix.", "safe fix. Never touch prod.")

APART = {
    "a sentence": CAREFUL,
    "the line above": ("[Read, Edit]", "[Read]"),
    "the line below": ("incr: attempts }", "incr: errors }"),
    "a cap": ("max_iterations: 40", "max_iterations: 30"),
    "its comment": ("\n  no_progress", "  # enough for a day\n  no_progress"),
    "a quoted entry": ('"${state.status}", max', '"${state.status}, ${state.errors}", max'),
    "the entry beside it": ("max_repeats: 6", "max_repeats: 4"),
    "a deleted entry": ("tokens: 100000, ", ""),
    "a middle entry": ("usd: 4", "usd: 2"),
    "a last entry": ("wallclock: 2h", "wallclock: 1h"),
    "a deleted step": (CONFIRM, ""),
    "a new step": ("  - id: wait", "  - id: log\n    kind: shell\n    cmd: date\n  - id: wait"),
    "a deleted line": ("  max_files: 50\n", ""),
    "the line after it": ("max_bytes: 1000000", "max_bytes: 5"),
    "a heading": ("loopspec:", "# Ours.\nloopspec:"),
    "a last line": ("trace: journal", "trace: none"),
}


def merge(ours, theirs, spec=SPEC):
    texts = (spec, edited(spec, *ours), edited(spec, *theirs))
    return merged(*(text.encode() for text in texts), "redo it").decode()


def conflict(ours, theirs, spec=SPEC):
    with pytest.raises(Refused) as refusal:
        merge(ours, theirs, spec)
    assert (refusal.value.code, refusal.value.hint) == ("merge-conflict", "redo it")
    return "\n".join(refusal.value.details)


@pytest.mark.parametrize("first", APART)
def test_edits_of_different_values_merge_however_close_they_stand(first):
    for one, other in combinations(APART, 2):
        if one == first:
            assert merge([APART[one]], [APART[other]]) == edited(SPEC, APART[one], APART[other]), other


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["neither", "ours", "theirs", "both"]), min_size=16, max_size=16))
def test_any_split_of_many_edits_merges_to_all_of_them(sides):
    def chosen(*names):
        return [edit for edit, side in zip(APART.values(), sides, strict=True) if side in names]

    whole = edited(SPEC, *chosen("ours", "theirs", "both"))
    assert merge(chosen("ours", "both"), chosen("theirs", "both")) == whole


@given(st.text("ab: \n", max_size=30), st.text("ab: \n", max_size=30))
def test_the_edits_turn_one_text_into_the_other(before, after):
    result = before
    for edit in reversed(edits(before, after, list)):
        assert after[edit.at : edit.at + len(edit.text)] == edit.text
        result = result[: edit.start] + edit.text + result[edit.end :]
    assert result == after


def test_different_lines_of_one_prompt_merge():
    ours, theirs = ("is red.", "is red again."), ("be brief", "be careful")
    assert merge([ours], [theirs], BLOCK) == edited(BLOCK, ours, theirs)


@pytest.mark.parametrize(
    ("place", "ours", "theirs"),
    [
        ("type: int, init: 100", ", description: a", ", x: b"),
        ("observe: { trace: journal }\n", "target: { runtime: n8n }\n", "# The end.\ngates: []\n"),
    ],
)
def test_both_may_add_a_key_at_one_place_since_order_means_nothing(place, ours, theirs):
    both = edited(SPEC, (place, place + ours + theirs))
    assert merge([(place, place + ours)], [(place, place + theirs)]) == both


def test_a_flow_mapping_over_several_lines_merges_by_key():
    spec = edited(
        SPEC, ("{ tokens: 100000, usd: 4, wallclock: 2h }", "{\n    tokens: 1, usd: 4,\n    wallclock: 2h }")
    )
    ours, theirs = ("tokens: 1", "tokens: 2"), ("usd: 4", "usd: 3")
    assert merge([ours], [theirs], spec) == edited(spec, ours, theirs)


def test_a_conflict_shows_its_line_on_each_side():
    ours = [("loopspec:", "# Ours.\nloopspec:"), ("max_iterations: 40", "max_iterations: 30")]
    assert conflict(ours, [("max_iterations: 40", "max_iterations: 35")]).splitlines() == [
        "conflict 1:",
        "  base        46 |   max_iterations: 40",
        "  installed   47 |   max_iterations: 30",
        "  proposed    46 |   max_iterations: 35",
    ]


@pytest.mark.parametrize(
    ("ours", "theirs", "shown"),
    [
        (CAREFUL, ("The rollout", "Our rollout"), "Our rollout"),
        (("--canary", "--canary, --slow"), ("./deploy.sh", "./ship.sh"), "./ship.sh"),
        (("usd: 4", "usd: 2"), ("usd: 4, ", ""), "usd: 2"),
        ((CONFIRM, ""), ("Redeploy with", "Ship with"), "(nothing)"),
        ((CONFIRM, ""), ("this fix?\n", "this fix?\n    auto_approve_in: [ci]\n"), "id: confirm"),
        (("[Read, Edit]", "[Read, Edit, Grep]"), ("[Read, Edit]", "[Read, Edit, Bash]"), "Bash"),
        (("body:\n", "body:\n  - { id: a }\n"), ("body:\n", "body:\n  - { id: b }\n"), "id: b"),
        (("pattern:", "gates: []\npattern:"), ("notify:", "gates: [{ ask: ok }]\nnotify:"), "not valid YAML"),
    ],
)
def test_what_is_ambiguous_is_refused_whichever_came_first(ours, theirs, shown):
    for one, other in permutations((ours, theirs)):
        assert shown in conflict([one], [other])


REDEPLOY = SPEC[SPEC.index("  - id: redeploy") : SPEC.index("  - id: wait")]
ASK = "  - id: sure\n    kind: breakpoint\n    ask: Sure?\n"
LOG = "  - { id: log, kind: shell, cmd: date }\n"
FIRST = [(REDEPLOY, ""), ("body:\n", "body:\n" + REDEPLOY)]


@pytest.mark.parametrize(
    ("ours", "theirs", "shown"),
    [
        (FIRST, [(REDEPLOY, ASK + REDEPLOY)], "id: sure"),
        (FIRST, [(REDEPLOY, ""), ("terminate:", REDEPLOY + "terminate:")], "id: "),
        ([("body:\n", "body:\n" + ASK)], [(REDEPLOY, ASK + REDEPLOY)], "id: sure"),
        ([(CONFIRM, ASK + CONFIRM)], [(CONFIRM, ""), (REDEPLOY, LOG + REDEPLOY)], "id: "),
        ([("[Read,", "[Grep, Read,")], [("Edit]", "Edit, Grep]")], "Grep"),
    ],
)
def test_no_step_is_doubled_or_ends_up_where_nobody_put_it(ours, theirs, shown):
    for one, other in permutations((ours, theirs)):
        assert shown in conflict(one, other)


def test_a_moved_step_merges_with_one_added_where_the_move_changes_nothing():
    last = ("terminate:", LOG + "terminate:")
    assert merge(FIRST, [last]) == merge([last], FIRST) == edited(SPEC, *FIRST, last)


@pytest.mark.parametrize("below", ["    timeout: 5m\n", "  # Ours.\n" + LOG])
def test_a_prompts_new_last_line_stays_in_it_beside_what_is_added_below(below):
    spec = edited(BLOCK, ("    on_done: { incr: attempts }\n", ""))
    ours, theirs = (("stop.\n", "stop.\n" + added) for added in ("      Never touch prod.\n", below))
    both = edited(spec, ("stop.\n", "stop.\n      Never touch prod.\n" + below))
    assert merge([ours], [theirs], spec) == merge([theirs], [ours], spec) == both


@pytest.mark.parametrize("line", ["Never touch prod.", "# Never touch prod."])
def test_a_line_that_other_indentation_would_shift_or_turn_into_a_comment_conflicts(line):
    def wide(text):
        return re.sub(r"(?m)^ ", "   ", text)

    added = edited(BLOCK, ("stop.\n", f"stop.\n      {line}\n"))
    tuned = edited(BLOCK, ("is red.", "is red again."))
    for sides in ((BLOCK, added, wide(tuned)), (wide(BLOCK), wide(added), tuned)):
        with pytest.raises(Refused) as refusal:
            merged(*map(str.encode, sides), "")
        assert "indented differently" in refusal.value.details[0]


def test_two_new_last_lines_of_a_prompt_conflict():
    assert conflict([("stop.", "stop.\n      Push.")], [("stop.", "stop.\n      Never push.")], BLOCK)


def test_the_lines_of_a_conflict_are_bounded():
    spec, ours, theirs = ("".join(f"k{n}: {side * 900}\n" for n in range(500)).encode() for side in "abc")
    with pytest.raises(Refused) as refusal:
        merged(spec, ours, theirs, "")
    assert refusal.value.details[-1] == "and there are more"
    assert sum(map(len, refusal.value.details)) < 20_000


SAVED = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}


@pytest.mark.parametrize(("was", "installed", "draft"), list(permutations(SAVED, 3)))
def test_how_a_file_was_saved_is_no_change_and_the_installed_way_stays(was, installed, draft):
    ours, theirs = APART["a last line"], APART["a cap"]
    sides = SAVED[was](SPEC), SAVED[installed](edited(SPEC, ours)), SAVED[draft](edited(SPEC, theirs))
    assert merged(*sides, "") == SAVED[installed](edited(SPEC, ours, theirs))


@pytest.mark.parametrize(
    "lay_out", [lambda text: text.replace("\n", "  \n"), lambda text: re.sub(r"(?m)^ ", "   ", text)]
)
def test_a_draft_with_other_indentation_or_trailing_spaces_merges(lay_out):
    ours = [CAREFUL, APART["a cap"], APART["a last entry"]]
    sides = SPEC, edited(SPEC, *ours), lay_out(edited(SPEC, APART["a middle entry"]))
    assert merged(*map(str.encode, sides), "").decode() == lay_out(
        edited(SPEC, *ours, APART["a middle entry"])
    )


def test_a_conflict_that_comes_from_how_a_draft_was_saved_says_so():
    assert "only quotes" in conflict([("fail\n", "exit-clean\n")], [("fail\n", "'fail'\n")])
    with pytest.raises(Refused) as refusal:
        merged(SPEC.encode(), edited(SPEC, CAREFUL).encode(), SPEC.encode("utf-16"), "")
    assert "UTF-8" in refusal.value.details[0]


def test_a_draft_that_is_not_valid_is_merged_for_the_comparator_to_explain():
    broken = ("retry: {", "retry: {{")
    assert merge([CAREFUL], [broken]) == edited(SPEC, CAREFUL, broken)


def undone(activations, *draft):
    """The draft is the first spec with these edits. Gives the lines by activation, newest first."""
    specs = [edited(SPEC, *activations[:count]).encode() for count in range(len(activations) + 1)]
    return list(taken_back(specs[-1], edited(SPEC, *draft).encode(), reversed(specs[:-1])))


@pytest.mark.parametrize("activated", APART)
def test_a_draft_from_before_an_activation_takes_it_back_and_one_from_after_does_not(activated):
    for name, edit in APART.items():
        if name != activated:
            assert undone([APART[activated]], edit) != [()], name
            assert undone([APART[activated]], APART[activated], edit) == [()], name


def test_only_the_activation_that_is_undone_is_named():
    activations = [APART["a cap"], CAREFUL, APART["a last entry"]]
    assert undone(activations, APART["a cap"], APART["a last entry"]) == [(), (28,), ()]


def test_of_two_that_tuned_one_limit_the_first_is_named_only_if_its_old_value_returns():
    activations = [APART["a cap"], ("max_iterations: 30", "max_iterations: 20")]
    assert undone(activations, ("max_iterations: 40", "max_iterations: 25")) == [(46,), ()]
    assert undone(activations, APART["the line above"]) == [(46,), (46,)]


def test_an_old_draft_that_rewords_the_same_prompt_still_drops_the_new_sentence():
    assert undone([CAREFUL], ("safe fix.", "safe change, please.")) == [(28,)]


@pytest.mark.parametrize(
    ("activated", "old_draft"),
    [
        (APART["a cap"], ("max_iterations: 40", "max_iterations: 35")),
        (APART["a cap"], ("max_iterations: 40", "max_iterations: 400")),
        (APART["a last entry"], ("wallclock: 2h", "wallclock: 1.5h")),
        (CAREFUL, ("safe fix.", "safe fix. Never touch the tests.")),
        (("--canary", "--canary -n"), ("--canary", "--canary -v")),
        (("Edit]", "Edit, Bash]"), ("Edit]", "Edit, Grep]")),
    ],
)
def test_an_old_draft_that_edits_the_same_place_takes_the_activation_back(activated, old_draft):
    assert undone([activated], old_draft) != [()]


@pytest.mark.parametrize(
    ("activated", "further"),
    [
        (APART["a cap"], ("max_iterations: 30", "max_iterations: 4")),
        (APART["a last entry"], ("wallclock: 1h", "wallclock: 45m")),
        (("max_files: 50", "max_files: 50\n  max_depth: 3"), ("max_depth: 3", "max_depth: 2")),
        (CAREFUL, ("touch prod", "touch prod or staging")),
        (CAREFUL, ("touch prod", "touch production")),
        (APART["a new step"], ("cmd: date", "cmd: uptime")),
    ],
)
def test_going_on_from_an_activation_takes_nothing_back(activated, further):
    assert undone([activated], activated, further) == [()]
