from hypothesis import given
from hypothesis import strategies as st

from evolve.comparator.textdiff import hunks

files = st.lists(st.sampled_from("abcdef"), max_size=25)


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def shown(before, after, context=3):
    marks = {"same": " ", "added": "+", "removed": "-"}
    return [[marks[line.kind] + line.text for line in hunk.lines] for hunk in hunks(before, after, context)]


@given(files, files, st.integers(0, 3))
def test_hunks_turn_one_file_into_the_other(before, after, context):
    lines = [line for hunk in hunks(text(before), text(after), context) for line in hunk.lines]
    removed = {line.base_line for line in lines if line.kind == "removed"}
    result = [line for number, line in enumerate(before, 1) if number not in removed]
    for line in lines:
        if line.kind == "added":
            result.insert(line.line - 1, line.text)
        if line.kind == "same":
            assert before[line.base_line - 1] == after[line.line - 1] == line.text

    assert result == after


def test_distant_changes_get_a_hunk_each_with_context():
    assert shown(text("abcdefgh"), text("aBcdefGh"), 1) == [
        [" a", "-b", "+B", " c"],
        [" f", "-g", "+G", " h"],
    ]


def test_equal_files_have_no_hunks():
    assert hunks("a\nb\n", "a\nb\n") == ()


def test_a_change_of_line_ends_alone_shows_once():
    assert shown("a\nb\n", "a\r\nb\r\n") == [["-a (LF)", "+a (CRLF)"]]
    assert shown("a\nb\n", "a\nb") == [["-b (LF)", "+b (no line end)"]]


def test_line_ends_do_not_bury_a_real_change():
    assert shown("a\nb\nc\n", "a\r\nB\r\nc\r\n", 0) == [["-b", "+B"]]


def test_large_files_of_repeated_lines_are_compared():
    before = ["a", "b", "c"] * 50_000
    after = ["x", *before[1:-1], "y"]

    assert shown(text(before), text(after), 0) == [["-a", "+x"], ["-c", "+y"]]


def test_an_edited_line_faces_the_one_that_it_became_and_not_a_deleted_one_above():
    before = "  no_progress: { max_repeats: 6 }\n  budget: { tokens: 100, usd: 4, wallclock: 2h }\n"

    (hunk,) = hunks(before, "  budget: { tokens: 100, usd: 9, wallclock: 2h }\n")

    assert [(line.kind, line.faces) for line in hunk.lines] == [
        ("removed", None),
        ("removed", 1),
        ("added", 2),
    ]


def test_two_small_edits_in_a_long_line_mark_only_those():
    line = "prompt: Fix {} failing test, then run the whole suite and report what {} in the log\n"

    (hunk,) = hunks(line.format("one", "changed"), line.format("every", "passed"))

    assert [[span.text for span in each.spans if span.kind != "same"] for each in hunk.lines] == [
        ["one", "changed"],
        ["every", "passed"],
    ]
    assert all("".join(span.text for span in each.spans) == each.text for each in hunk.lines)
