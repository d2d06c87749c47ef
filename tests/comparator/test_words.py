import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolve.comparator.textdiff import hunks
from evolve.comparator.words import word_spans

MARKS = {"same": "{}", "removed": "⟦-{}⟧", "added": "⟦+{}⟧"}


def sides(spans):
    return tuple("".join(span.text for span in spans if span.kind != other) for other in ("added", "removed"))


@pytest.mark.parametrize(
    ("before", "after", "marked"),
    [
        ("[Read, Edit]", "[Read, Edit, Bash]", "[Read, Edit⟦+, Bash⟧]"),
        ("[Read, Edit]", "[Bash, Read, Edit]", "[⟦+Bash, ⟧Read, Edit]"),
        ("usd: 4.5, n: 1", "usd: 4.9, n: 1", "usd: ⟦-4.5⟧⟦+4.9⟧, n: 1"),
        ("${state.errors<5}", "${state.warnings<=5}", "${state.⟦-errors<⟧⟦+warnings<=⟧5}"),
        ("https://a.example/v1/x", "https://a.example/v2/x", "https://a.example/⟦-v1⟧⟦+v2⟧/x"),
        ("You can push.", "You can't push!", "You ⟦-can⟧⟦+can't⟧ push⟦-.⟧⟦+!⟧"),
        ("Make one small fix.", "Make any large change.", "Make ⟦-one small fix⟧⟦+any large change⟧."),
        ("  a b", "    a\nb", "⟦+  ⟧  a⟦- ⟧⟦+\n⟧b"),
        ("请修复测试，然后提交。", "请删除测试，然后推送。", "请⟦-修复⟧⟦+删除⟧测试，然后⟦-提交⟧⟦+推送⟧。"),  # noqa: RUF001
        ("本番でtestを実行", "本番でdeployを実行", "本番で⟦-test⟧⟦+deploy⟧を実行"),
        ("ห้ามลบไฟล์", "ให้ลบไฟล์", "⟦+ใ⟧ห้⟦-าม⟧ลบไฟล์"),
        ("यह काम करो", "यह कीम करो", "यह ⟦-काम⟧⟦+कीम⟧ करो"),
        ("a cafe", "a cafe\u0301", "a ⟦-cafe⟧⟦+cafe\u0301⟧"),
        ("ok👍🏻🇩🇪go", "ok👍🏿🇩🇰go", "ok⟦-👍🏻🇩🇪⟧⟦+👍🏿🇩🇰⟧go"),
        ("🎉👩\u200d💻🎉", "🎉👩\u200d🚀🎉", "🎉⟦-👩\u200d💻⟧⟦+👩\u200d🚀⟧🎉"),
    ],
)
def test_only_the_words_that_changed_are_marked(before, after, marked):
    assert "".join(MARKS[span.kind].format(span.text) for span in word_spans(before, after)) == marked


@given(*[st.text("ab1.,'<= \n修\u0301\u200d👍🏻🇩")] * 2)
def test_the_spans_hold_both_texts_whole(before, after):
    assert sides(word_spans(before, after)) == (before, after)


def test_an_edited_line_without_spaces_faces_its_old_self():
    (hunk,) = hunks("请修复测试然后提交\n", "请删除测试然后提交\n")

    assert [line.faces for line in hunk.lines] == [1, 1]
