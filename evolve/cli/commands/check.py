"""`check` and `gates`: the comparator by itself."""

import textwrap
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from evolve.analysis.fixtures import Fixture
from evolve.cli.context import read_input, report_lines, report_table
from evolve.cli.output import Line, Styled, complain, plain, section
from evolve.cli.render import annotations, check_text, markdown
from evolve.errors import BadInput
from evolve.service.queries import branches, catalogue, checks
from evolve.service.scenarios import parse_fixture
from evolve.service.settings.fixtures import MAX_FIXTURES
from evolve.wording import listed

FIXTURE_SUFFIXES = (".json", ".yaml", ".yml")


def check(arguments: Namespace) -> int:
    checked = _files(arguments) if arguments.base is None else _branch(arguments)
    if arguments.json and arguments.format:
        complain(f"--json was given, so --format {arguments.format} had no effect")
    if checked.unused_waivers:
        complain(f"nothing was waived for {listed(checked.unused_waivers)}")
    return 0 if checked.ok else 1


def _files(arguments: Namespace) -> checks.Checked:
    names = arguments.paths
    if arguments.staged or len(names) not in (1, 2):
        hint = "name one or two spec files, or check a git repository with --base <ref>"
        problem = "`--staged` needs `--base`" if arguments.staged else f"{len(names)} files were named"
        raise BadInput("bad-usage", problem, hint=hint)
    if names == ["-", "-"]:
        raise BadInput("stdin-twice", "only one of the two specs can come from stdin")
    *base, candidate = map(read_input, names)
    fixtures = () if arguments.fixtures is None else _fixtures_in(Path(arguments.fixtures))
    checked = checks.check(base[0] if base else None, candidate, arguments.waive, fixtures)

    if arguments.format == "markdown":
        lines = plain(markdown.of_files(checked))
    elif arguments.format == "github":
        lines = plain(annotations.of_file(checked, names[-1]))
    else:
        lines = check_text.of_file(checked, names[-1])
    report_lines(arguments, checked, lines)
    return checked


def _branch(arguments: Namespace) -> branches.BranchChecked:
    fixtures = {} if arguments.fixtures is None else _fixtures_by_loop(Path(arguments.fixtures))
    checked = branches.check(
        arguments.base, arguments.paths, arguments.waive, fixtures, staged=arguments.staged
    )
    if arguments.format == "markdown":
        lines = plain(markdown.of_branch(checked))
    elif arguments.format == "github":
        lines = plain(annotations.of_branch(checked))
    else:
        lines = check_text.of_branch(checked)
    report_lines(arguments, checked, lines)
    return checked


def gates(arguments: Namespace) -> None:
    if arguments.id:
        gate = catalogue.gate(arguments.id)
        report_lines(arguments, gate, _explained(gate))
    else:
        entries = catalogue.gates()
        rows = [(gate.id, gate.severity, gate.summary) for gate in entries]
        report_table(arguments, entries, ("gate", "severity", "raised when"), rows)


def _explained(gate: catalogue.GateEntry) -> Iterator[Line]:
    yield (Styled(gate.id, "bold"), f" ({gate.severity}): {gate.summary}")
    yield ()
    yield from plain(textwrap.wrap(gate.explanation, 100))
    yield from section("Before", plain(gate.before.splitlines()))
    yield from section("After", plain(gate.after.splitlines()))


def _fixtures_in(folder: Path) -> list[Fixture]:
    """A folder with none is a mistake, and must not read as fixtures that pass."""
    files = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in FIXTURE_SUFFIXES)
    if not 0 < len(files) <= MAX_FIXTURES:
        hint = f"name a folder of 1 to {MAX_FIXTURES} .json or .yaml files"
        raise BadInput("bad-fixtures", f"`{folder}` holds {len(files)} fixtures", hint=hint)
    return [parse_fixture(read_input(str(path)), f"`{path}`") for path in files]


def _fixtures_by_loop(folder: Path) -> dict[str, list[Fixture]]:
    loops = [path for path in folder.glob("[!.]*") if path.is_dir()]
    if not loops:
        hint = "with --base, keep each loop's fixtures in a folder named for its id"
        raise BadInput("bad-fixtures", f"`{folder}` holds no folder of fixtures", hint=hint)
    return {path.name: _fixtures_in(path) for path in loops}
