"""Finds the command that the words name, and builds a parser for that one alone."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from evolve import __version__
from evolve.cli.output import complain, say, say_help, say_lines, section
from evolve.cli.table import COMMANDS, SECTIONS
from evolve.cli.table.command import Command

USAGE_ERROR = 2
HELP_WIDTH = 100

LOOPYS_COMMANDS = {
    "run": "under guard, use `loopyd exec <loop> -- node loop.mjs run`",
    "step": "under guard, use `loopyd exec <loop> -- node loop.mjs step`",
    "resume": "under guard, use `loopyd exec <loop> -- node loop.mjs resume`",
    "pause": "to stop a loop until you release it, use `loopyd hold <loop>`",
    "stop": "to stop a loop until you release it, use `loopyd hold <loop>`",
    "handoff": "for a loop that the host starts, `loopyd trigger <loop>` prints the trigger",
    "approve": "that one approves a paused run; for a candidate, use `loopyd evolve approve`",
}
"""Commands of Loopy's operator, which shares our name, each with the nearest of ours."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        misused(message, self.prog)


def parse(argv: Sequence[str]) -> tuple[Command, argparse.Namespace]:
    words = list(argv)
    for command in COMMANDS:
        name = command.name.split()
        if words[: len(name)] == name:
            return command, _arguments(command, words[len(name) :])
    return _without_a_command(words)


def _without_a_command(words: list[str]) -> NoReturn:
    if words == ["--version"]:
        say(f"loopyd {__version__}")
        raise SystemExit(0)

    if words and words[0] in LOOPYS_COMMANDS:
        _send_to_loopy(words[0])

    family = [command for command in COMMANDS if command.name.split()[:1] == words[:1]]
    prog, rest = (f"loopyd {words[0]}", words[1:]) if family else ("loopyd", words)
    if rest and rest[0] not in ("-h", "--help", "help"):
        misused(
            f"unknown {'flag' if rest[0].startswith('-') else 'command'} `{rest[0]}`{_guess(words)}", prog
        )
    _overview(prog, family or COMMANDS, asked=bool(rest))


def _arguments(command: Command, words: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog=f"loopyd {command.name}",
        description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        epilog=f"example:\n  loopyd {command.name} {command.example}".rstrip(),
        # Without a width, argparse imports shutil to measure the terminal, on every command.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=HELP_WIDTH),
        allow_abbrev=False,
    )
    for argument in command.arguments:
        parser.add_argument(argument.name, help=argument.help, **argument.options)
    if command.takes_command and "--" in words:
        # argparse would drop a second `--`, which belongs to the command, so it sees only a stand-in.
        split = words.index("--")
        if not (verbatim := words[split + 1 :]):
            parser.error("name the command to run after `--`")
        arguments = _parsed(parser, [*words[:split], "stand-in"])
        if arguments.command != ["stand-in"]:
            parser.error("name the loop before `--`, and the whole command after it")
        arguments.command = verbatim
        return arguments
    return _parsed(parser, words)


def _parsed(parser: Parser, words: list[str]) -> argparse.Namespace:
    arguments, extra = parser.parse_known_args(words)
    # Only the slower way can place an optional positional that comes after a flag.
    return parser.parse_intermixed_args(words) if extra else arguments


def _send_to_loopy(name: str) -> NoReturn:
    complain(f"`{name}` is a command of Loopy's own operator, another program that is also called `loopyd`")
    say(f"  run it with `npx --package @loopyc/operator loopyd {name} …`", to=sys.stderr)
    say_help(LOOPYS_COMMANDS[name])
    raise SystemExit(USAGE_ERROR)


def _overview(prog: str, commands: Sequence[Command], *, asked: bool) -> NoReturn:
    stream = sys.stdout if asked else sys.stderr
    if not asked:
        complain("name a command")
    say(f"usage: {prog} <command> [options]", to=stream)
    width = max(len(command.name) for command in commands)
    for title, members in SECTIONS.items():
        rows = [(f"{each.name:{width}}  ", each.summary) for each in members if each in commands]
        say_lines(section(title, rows), to=stream)
    say(to=stream)
    say(f"example: loopyd {commands[0].name} {commands[0].example}", to=stream)
    say("Each command has --help. The state root is $LOOPY_OPERATOR_HOME, else ~/.loopy/operator.", to=stream)
    raise SystemExit(0 if asked else USAGE_ERROR)


def _guess(words: list[str]) -> str:
    from difflib import get_close_matches

    names = [command.name for command in COMMANDS]
    guesses = [name for name in names if name.endswith(f" {words[0]}")]
    guesses = (
        guesses
        or get_close_matches(" ".join(words[:2]), names, 1, 0.8)
        or get_close_matches(words[0], names, 1)
    )
    return f"; did you mean `loopyd {guesses[0]}`?" if guesses else ""


def misused(message: str, prog: str) -> NoReturn:
    complain(message)
    say_help(f"see `{prog} --help`")
    raise SystemExit(USAGE_ERROR)
