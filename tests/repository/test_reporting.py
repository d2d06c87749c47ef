"""What `check --base` takes and prints."""

import json

from tests.repository.repo import spec
from tests.service.test_settings import NEVER_REPAIRS, REPAIRS
from tests.world import COSTLIER


def test_a_waiver_is_for_one_loop_or_for_all(repo):
    for loop in "ab":
        repo.write(f"loops/{loop}.yaml", spec(loop, COSTLIER))
    waive = ("--waive", "a:budget-tokens,budget-wallclock", "--waive", "z:budget-tokens")
    assert repo.found(*waive) == [("b", "changed", ["budget-tokens"]), ("a", "changed", [])]
    assert repo.check(*waive).err == "loopyd: nothing was waived for `z:budget-tokens`\n"
    assert repo.check("--waive", "a:budget").status == 2


def test_it_exits_2_when_it_cannot_run(repo, monkeypatch):
    def refusal(*words, **options):
        result = repo.check(*words, **options)
        assert (result.status, result.out) == (2, "")
        return result.err

    for ref in ("nope", "", "main:loops", "main..work"):
        assert "git knows no commit" in refusal(ref=ref)
    assert "git knows no commit" in repo.world.run("check", "--base=--all").err
    for path in ("loop", "", "..", "loops/*.yaml"):
        assert "holds no file" in refusal(path)
    assert "no folder of fixtures" in refusal("--fixtures", "loops")
    repo.write("x", "")
    repo.commit()
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.folder.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert "fetch-depth: 0" in refusal(ref="origin/main")
    monkeypatch.chdir(repo.folder / ".git")
    assert "working tree of a git repository" in refusal()
    monkeypatch.setenv("PATH", "/nowhere")
    assert "needs git" in refusal()


def test_each_loop_has_its_own_fixtures(repo):
    repo.write("fixtures/a/repairs.json", json.dumps(REPAIRS))
    for loop in "ab":
        repo.write(f"loops/{loop}.yaml", spec(loop, NEVER_REPAIRS))
    found = repo.found("--fixtures", "fixtures")
    assert [loop for loop, _, remaining in found if "fixtures" in remaining] == ["a"]


def test_many_loops_take_few_processes_and_fit_a_comment(repo, monkeypatch):
    commands = "".join(f"  - {{ id: s{n}, kind: shell, cmd: ./{'é' * 90}-{n}.sh }}\n" for n in range(12))
    loops = [f"loop-{n:02}" for n in range(14)]
    for loop in loops:
        repo.write(f"{loop}.yaml", spec(loop))
    repo.land()
    for loop in loops:
        repo.write(f"{loop}.yaml", spec(loop, ("terminate:", f"{commands}terminate:")))
    monkeypatch.setenv("GIT_TRACE", str(trace := repo.world.folder / "trace"))
    report = repo.check("--format", "markdown").out
    assert trace.read_text().count("built-in: git") <= 7
    assert 30_000 < len(report.encode()) < 65_536
    assert all(f"- `{loop}` in" in report and f"### `{loop}`" in report for loop in loops)
    assert "This report was cut" in report.splitlines()[-1]


def test_markdown_and_annotations_name_each_loop(repo):
    repo.write("loops/a.yaml", spec("a", COSTLIER))
    repo.write("`@team.yaml", spec('"<b>"'))
    report = repo.check("--format", "markdown").out
    assert report.splitlines()[:4] == [
        "### loopyd: 2 loops checked, 2 failing",
        "",
        "- `<b>` in `` `@team.yaml (new) ``: **fatal: it cannot be activated** (`candidate-invalid`)",
        "- `a` in `loops/a.yaml`: **needs 2 waivers** (`budget-tokens`, `budget-wallclock`)",
    ]
    assert "cut" not in report
    marks = repo.check("loops", "--format", "github").out
    assert marks.startswith("::error file=loops/a.yaml,line=")
    assert "title=a%3A budget-tokens (needs waiver)::" in marks
