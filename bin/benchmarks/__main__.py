"""Prints each section as a Markdown table."""

import argparse
import os
import platform
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks import commands, served, shared, stores, targets
from benchmarks.timing import Timer
from evolve.cli.arguments import positive

SECTIONS = {
    "shared": "the jobs that Loopy's operator also does, side by side",
    "targets": "the jobs that could be slow, each against its target",
    "commands": "every command, in a new store and in a large one",
    "routes": "every route and MCP tool, likewise",
    "pages": "every page, likewise",
}


def main() -> None:
    arguments = _arguments()
    sections = arguments.only or SECTIONS
    print(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()},"
        f" Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, seed {arguments.seed}."
    )
    with tempfile.TemporaryDirectory(prefix="loopyd-bench-") as scratch:
        folder = Path(scratch).resolve()
        if "shared" in sections:
            random.seed(arguments.seed)
            _side_by_side(folder, arguments.loopy or shared.find_loopy(folder), arguments.runs)
        if set(sections) - {"shared"}:
            random.seed(arguments.seed)
            _new_and_large(folder, sections, arguments.size, arguments.runs)


def _side_by_side(folder: Path, loopy: Path | None, runs: int) -> None:
    if loopy is None:
        print("\nLoopy's operator is not on PATH, so these jobs are not compared.")
    elif node := shutil.which("node"):
        print(
            f"\nLoopy's operator runs on Node {subprocess.check_output([node, '--version'], text=True)}",
            end="",
        )
    shared.report(folder, loopy, Timer(runs, seconds=6))


def _new_and_large(folder: Path, sections: Sequence[str], size: int, runs: int) -> None:
    print("building the large store", file=sys.stderr)
    both = stores.new_and_large(folder, size)
    print(f"\nThe large store has {size:,} candidates, {size:,} runs and {10 * size:,} events.")
    if "targets" in sections:
        targets.report(folder, *both, Timer(runs, seconds=4))
    for name, report in (("commands", commands.report), ("routes", served.routes), ("pages", served.pages)):
        if name in sections:
            report(both, Timer(runs, seconds=1))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bin/bench",
        description="Times loopyd through each interface.",
        epilog="sections:\n" + "\n".join(f"  {name:10}{what}" for name, what in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("loopy", nargs="?", type=_program, help="Loopy's `loopyd` (default: the one on PATH)")
    parser.add_argument("--only", choices=SECTIONS, action="append", help="just this section; may repeat")
    parser.add_argument(
        "--runs", type=positive, default=21, help="the most samples for a median (default: 21)"
    )
    parser.add_argument("--seed", type=int, default=1, help="draws other specs (default: 1)")
    parser.add_argument(
        "--size",
        type=positive,
        default=10_000,
        help="candidates and runs in the large store (default: 10000)",
    )
    return parser.parse_args()


def _program(name: str) -> Path:
    if found := shutil.which(name):
        return Path(found).absolute()
    raise argparse.ArgumentTypeError(f"`{name}` is not a program")


main()
