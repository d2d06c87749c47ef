"""Run folders as Loopy wrote them, from golden/runs and golden/conformance."""

import json
import os
import re
from itertools import accumulate

from tests.corpus import PROJECT, rows

RUNS = PROJECT / "golden" / "runs"
TALLY = (RUNS / "tally.yaml").read_text(encoding="utf-8")
SAMPLES = {
    row["name"]: row["files"]
    for row in (*rows("journals"), *map(json.loads, (RUNS / "journals.jsonl").read_bytes().splitlines()))
}


def place(folder, sample, *seconds):
    """Checksums do not cover times, so each iteration is moved to its entry in `seconds`, or to the last."""
    files = dict(SAMPLES[sample])
    if seconds:
        lines = files["events.jsonl"].splitlines(keepends=True)
        iterations = accumulate(('"iteration_snapshot"' in line for line in lines), initial=0)
        times = (round(seconds[min(iteration, len(seconds) - 1)] * 1000) for iteration in iterations)
        files["events.jsonl"] = "".join(re.sub(r'"ts":\d+', f'"ts":{next(times)}', line) for line in lines)
        if "meta.json" in files:
            updated = f'"updatedAt": {round(seconds[-1] * 1000)}'
            files["meta.json"] = re.sub(r'"updatedAt": \d+', updated, files["meta.json"])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    if seconds:
        os.utime(folder, (seconds[-1], seconds[-1]))
    return folder
