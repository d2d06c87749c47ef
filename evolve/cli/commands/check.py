"""`check` and `gates`: the comparator by itself."""

import textwrap
from argparse import Namespace
from pathlib import Path

from evolve.analysis.fixtures import Fixture
from evolve.cli.context import read_input
from evolve.cli.output import Styled, complain, say, say_json, say_lines, say_table, section
from evolve.cli.render import pull_request, verdict
from evolve.errors import BadInput
from evolve.service.queries import catalogue, checks
from evolve.service.scenarios import parse_fixture
from evolve.service.settings.fixtures import MAX_FIXTURES
from evolve.wording import listed

FIXTURE_SUFFIXES = (".json", ".yaml", ".yml")


def check(arguments: Namespace) -> int:
    names = [name for name in (arguments.base, arguments.candidate) if name is not None]
    if names == ["-", "-"]:
        raise BadInput("stdin-twice", "only one of the two specs can come from stdin")
    *base, candidate = map(read_input, names)
    fixtures = () if arguments.fixtures is None else _fixtures_in(Path(arguments.fixtures))
    checked = checks.check(base[0] if base else None, candidate, arguments.waive, fixtures)

    if arguments.json:
        say_json(checked)
    elif arguments.format == "markdown":
        say_lines((line,) for line in pull_request.markdown(checked))
    elif arguments.format == "github":
        say_lines((line,) for line in pull_request.annotations(checked, names[-1]))
    else:
        say(verdict.headline(checked, checked.waived), "  ", names[-1])
        say()
        say_lines((*verdict.body(checked, checked.waived), *section("Warnings", verdict.warnings(checked))))
    if checked.unused_waivers:
        complain(f"nothing was waived for {listed(checked.unused_waivers)}")
    return 0 if checked.ok else 1


def gates(arguments: Namespace) -> None:
    if arguments.json:
        say_json(catalogue.gate(arguments.id) if arguments.id else catalogue.gates())
    elif not arguments.id:
        say_table(
            ("gate", "severity", "raised when"),
            [(g.id, g.severity, g.summary) for g in catalogue.gates()],
            "",
        )
    else:
        gate = catalogue.gate(arguments.id)
        say(Styled(gate.id, "bold"), f" ({gate.severity}): {gate.summary}")
        say()
        say_lines((line,) for line in textwrap.wrap(gate.explanation, 100))
        for title, snippet in (("Before", gate.before), ("After", gate.after)):
            say_lines(section(title, [(line,) for line in snippet.splitlines()]))


def _fixtures_in(folder: Path) -> list[Fixture]:
    """A folder with none is a mistake, and must not read as fixtures that pass."""
    files = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in FIXTURE_SUFFIXES)
    if not 0 < len(files) <= MAX_FIXTURES:
        hint = f"name a folder of 1 to {MAX_FIXTURES} .json or .yaml files"
        raise BadInput("bad-fixtures", f"`{folder}` holds {len(files)} fixtures", hint=hint)
    return [parse_fixture(read_input(str(path)), f"`{path}`") for path in files]
