"""Which loops `check --base` finds changed."""

import os
import shutil

import pytest

from tests.repository.repo import COSTS, spec
from tests.world import BROKEN, COSTLIER, HARMLESS


def test_committed_staged_edited_and_untracked_specs_all_count_and_ignored_ones_do_not(repo):
    assert repo.check() == (0, "no loop changed\n", "")
    repo.write("loops/a.yaml", spec("a", COSTLIER))
    repo.write(".gitignore", "out/")
    repo.commit()
    repo.write("c.yml", spec("c"))
    repo.git("add", "c.yml")
    repo.write("loops/b.yaml", spec("b", HARMLESS))
    repo.write("d.YAML", spec("d", BROKEN))
    repo.write("out/e.yaml", spec("e", BROKEN))
    a, c = ("a", "changed", COSTS), ("c", "new", [])
    assert repo.found() == [a, ("d", "new", ["candidate-invalid"]), ("b", "changed", []), c]
    assert repo.found("--staged") == [a, c]
    assert repo.found("--staged", ref="HEAD") == [c]
    lines = repo.check().out.splitlines()
    assert (lines[0], lines[-1]) == ("NEEDS 2 WAIVERS  a  loops/a.yaml", "4 loops checked, 2 failing")
    assert not repo.world.root.exists()


def test_what_the_base_branch_did_since_is_no_change(repo):
    repo.git("switch", "-q", "main")
    repo.write("loops/a.yaml", spec("a", HARMLESS))
    repo.commit()
    repo.git("switch", "-q", "work")
    assert repo.found() == []


def test_a_moved_file_is_no_change_and_hides_none(repo):
    (repo.folder / "loops").rename(repo.folder / "moved")
    assert repo.found() == repo.found("loops") == []
    repo.write("moved/a.yaml", spec("b", COSTLIER))
    repo.write("moved/b.yaml", spec("a"))
    repo.write("loops/a.yaml", "other: yaml")
    assert repo.found() == repo.found("loops") == repo.found("moved") == [("b", "changed", COSTS)]
    assert "loops/b.yaml → moved/a.yaml" in repo.check().out


def test_a_deleted_loop_fails_until_it_is_accepted_and_so_does_a_changed_id(repo):
    (repo.folder / "loops/a.yaml").unlink()
    repo.write("loops/b.yaml", spec("c"))
    gone = ["loop-deleted"]
    assert repo.found() == [("a", "deleted", gone), ("b", "deleted", gone), ("c", "new", [])]
    assert "--waive a:loop-deleted" in repo.check().out
    assert repo.found("loops/a.yaml", "--waive", "a:loop-deleted") == [("a", "deleted", [])]
    assert repo.check("--waive", "a:loop-deleted").status == 1
    assert repo.check("--waive", "a:loop-deleted,b:loop-deleted").status == 0


OTHER_YAML = [
    "",
    "- loopspec",
    "id: a\nbody: []",
    "a: 1\n---\nb: 2",
    "kind: ConfigMap\ndata: |\n  loopspec: '0.1'\n  id: a\n---\nkind: Pod",
    "{{ if .Values.loopspec }}\nx: !Ref [\n",
    b"\xff\x00\x01",
]


def test_other_yaml_is_ignored_but_a_spec_that_stops_being_one_is_not(repo):
    for number, content in enumerate(OTHER_YAML):
        repo.write(f"{number}.yaml", content)
    assert repo.found() == []
    for content in (*OTHER_YAML, spec("a").replace("loopspec:", "version:")):
        repo.write("loops/a.yaml", content)
        assert repo.found("--waive", "loop-deleted") == [("a", "changed", ["candidate-invalid"])]


def test_a_new_spec_that_cannot_be_read_is_not_taken_for_other_yaml(repo):
    text = spec("c")
    unreadable = [
        text + "x: [",
        text + "---\n",
        text.encode("utf-16"),
        text + "#" * 2**20,
        '{\n "loopspec": ',
    ]
    for number, content in enumerate(unreadable):
        repo.write(f"{number}.yaml", content)
    repo.commit()
    assert repo.found() == [(None, "new", ["candidate-invalid"])] * len(unreadable)


def test_a_spec_that_was_broken_at_the_base_is_no_change_until_it_is_mended(repo):
    repo.write("loops/a.yaml", spec("a") + "x: [")
    repo.land()
    repo.git("mv", "loops/a.yaml", "a.yaml")
    assert repo.found() == []
    repo.git("mv", "a.yaml", "loops/a.yaml")
    repo.write("loops/a.yaml", spec("a"))
    assert repo.found() == [("a", "changed", ["base-invalid"])]


@pytest.mark.parametrize("key", ["loopspec", '"\\x6coopspec"'])
def test_a_second_file_with_an_id_is_compared_with_the_first(repo, key):
    repo.write("copy.yaml", spec("a", COSTLIER, ("loopspec", key)))
    assert repo.found() == repo.found("loops") == [("a", "changed", ["duplicate-id", *COSTS])]
    assert "its id is also in `loops/a.yaml`" in repo.check().out


def test_two_new_files_cannot_share_an_id(repo):
    repo.write("c.yaml", spec("c"))
    repo.write("d.yaml", spec("c", COSTLIER))
    assert repo.found() == [("c", "new", ["duplicate-id"])] * 2


def test_files_that_already_shared_an_id_are_matched_by_path(repo):
    repo.write("staging/a.yaml", spec("a", COSTLIER))
    repo.write("out/loop.source.yaml", spec("b"))
    repo.land()
    repo.write("loops/a.yaml", spec("a", COSTLIER))
    shutil.rmtree(repo.folder / "out")
    assert repo.found() == [("a", "changed", COSTS)]
    (repo.folder / "loops/a.yaml").unlink()
    assert repo.found() == [("a", "deleted", ["loop-deleted"])]
    (repo.folder / "staging/a.yaml").unlink()
    repo.write("either.yaml", spec("a", COSTLIER, HARMLESS))
    assert "duplicate-id" in repo.found("--waive", "loop-deleted")[0][2]


def test_paths_are_taken_from_the_working_directory_and_may_be_odd(repo, monkeypatch):
    odd = os.fsdecode(b'-*[x] \xc3\xa9\xff\t\n".yaml')
    repo.write(f"loops/{odd}", spec("c"))
    repo.land()
    repo.write(f"loops/{odd}", spec("c", COSTLIER))
    repo.write("loops-2/d.json", spec("d"))
    repo.write("e.yaml", spec("e"))
    monkeypatch.chdir("loops")
    c, e = ("c", "changed", COSTS), ("e", "new", [])
    assert repo.found() == repo.found("..") == [c, e]
    assert repo.found(".") == repo.found(f"./{odd}") == repo.found(f"{repo.folder}/loops/") == [c]
    assert repo.found("a.yaml", "../loops-2/d.json") == [("d", "new", [])]
    assert all(repo.check("--format", each).status == 1 for each in ("text", "markdown", "github"))


def test_links_are_followed_inside_the_repository_only(repo):
    repo.write("texts/c.txt", spec("c"))
    repo.write("texts/looser.txt", spec("c", COSTLIER))
    repo.link("shelf", "texts")
    repo.link("loops/c.yaml", "../shelf/c.txt")
    repo.land()
    (repo.world.folder / "outside.yaml").write_text(spec("z"))
    links = {"alias": "loops/a.yaml", "self": "self.yaml", "up": "../outside.yaml", "zero": "/dev/zero"}
    for name, target in links.items():
        repo.link(f"{name}.yaml", target)
    assert repo.found() == []
    repo.link("loops/c.yaml", "../texts/looser.txt")
    repo.write("loops/a.yaml", spec("a", COSTLIER))
    expected = [("a", "changed", COSTS), ("c", "changed", COSTS)]
    assert repo.found() == expected
    repo.commit()
    assert repo.found() == expected


def test_line_ends_and_a_sparse_checkout_are_no_change(repo):
    repo.write("loops/a.yaml", spec("a").replace("\n", "\r\n"))
    assert repo.found() == []
    repo.git("config", "core.autocrlf", "true")
    repo.write("loops/a.yaml", "\ufeff" + spec("a", COSTLIER).replace("\n", "\r\n"))
    assert repo.found() == [("a", "changed", COSTS)]
    repo.git("restore", ".")
    repo.git("sparse-checkout", "set", "elsewhere")
    assert not (repo.folder / "loops").exists()
    assert repo.found() == []


def test_before_the_first_commit_every_loop_is_new(repo):
    repo.git("checkout", "-q", "--orphan", "fresh")
    assert repo.found("--staged", ref="HEAD") == [("a", "new", []), ("b", "new", [])]
