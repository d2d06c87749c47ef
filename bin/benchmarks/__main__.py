"""Prints each section as a Markdown table."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import scale, survey, targets
from benchmarks.stores import large_store, small_store
from benchmarks.subject import OURS
from benchmarks.timing import Timer

SECTIONS = ("targets", "scale", "survey")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bin/bench", description="Times loopyd through each interface.")
    parser.add_argument("other", nargs="?", help="another loopyd, to time the shared jobs side by side")
    parser.add_argument("--only", choices=SECTIONS, action="append", help="just this section; may repeat")
    parser.add_argument("--runs", type=int, default=15, help="samples for each median (default: 15)")
    arguments = parser.parse_args()
    programs = [OURS]
    if arguments.other:
        programs.append(
            Path(shutil.which(arguments.other) or parser.error("that is not a program")).absolute()
        )
    sections = arguments.only or SECTIONS
    timer = Timer(arguments.runs)

    with tempfile.TemporaryDirectory(prefix="loopyd-bench-") as scratch:
        folder = Path(scratch).resolve()
        if "targets" in sections:
            targets.report(folder, programs, timer)
        if {"scale", "survey"} & set(sections):
            print("building the large store", file=sys.stderr)
            stores = small_store(folder / "small"), large_store(folder / "large")
            if "scale" in sections:
                scale.report(*stores, timer)
            if "survey" in sections:
                survey.report(*stores, timer)


main()
