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
