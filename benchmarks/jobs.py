"""Whole jobs, from the start of the process to its end, each beside a script that does the same."""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from benchmarks.credit import TARGETS
from benchmarks.harness import BAREMO, PUBLIC_DATA, Cost, Result, measure
from benchmarks.portfolio import TARGET, portfolio

PEERS = (sys.executable, "-P", Path(__file__).with_name("_peers.py"))
"""-P keeps this folder off the path, where its modules would hide others."""
COPY = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"
LEFT_OUT = {
    "taiwan_default.csv": ("ID", "SEX", "MARRIAGE"),
    "give_me_some_credit.csv.gz": ("Unnamed: 0",),
}
"""What Baremo leaves out by itself: identifiers and protected columns."""
WORKBOOKS = {"taiwan_default.csv": "taiwan_default_two_header_rows.xlsx"}
LINES = 3000
ROUNDS = 5


def run() -> Iterator[Result]:
    yield from scoring()
    for file in LEFT_OUT:
        yield _building("file to default card", file, "EBM", 6)
        yield _building("file to trained network", file, "LightGBM", 1, "--model", "network")
    for file in WORKBOOKS:
        yield _building("workbook to default card", file, "optbinning", 5, workbook=True)


def scoring(rows: int = 500_000, columns: int = 41) -> Iterator[Result]:
    with portfolio(30_000, columns) as past, portfolio(rows, columns) as data:
        project, scored = past.with_suffix(".baremo"), data.with_name("scored.csv")
        model = past.with_name("model.baremo")
        measure(*BAREMO, "build", past, *TARGET, "--cutoff", "520", "-o", project)
        measure(*BAREMO, "export", project, "-o", model)
        ours, theirs = _in_turn(
            (*BAREMO, "score", model, data, "-o", scored),
            (sys.executable, "-c", COPY, data, data.with_name("copy.csv")),
        )
        name = f"simulated, {rows:,} x {columns}"
        yield _beside("score a CSV into a CSV", name, ours, "pandas' copy", theirs, 3)

        inputs = json.loads(measure(*BAREMO, "describe", model, "--json").printed)["inputs"]
        applicants = pd.read_csv(past, nrows=LINES, usecols=[each["name"] for each in inputs])
        lines = applicants.to_json(orient="records", lines=True).encode().splitlines(True)
        one, every = (
            measure(*BAREMO, "score", model, "-", "--json", given=b"".join(given))
            for given in (lines[:1], lines)
        )
    assert every.printed.count(b'"score"') == LINES
    each = (every.cpu - one.cpu) / (LINES - 1)
    detail = f"{1000 * each:.1f} ms of CPU against {one} to start for it"
    yield Result("one more JSON line", "simulated", one.cpu / each, "x faster", 200, None, detail)


def _building(
    work: str, file: str, peer: str, goal: float, *options: str, workbook: bool = False
) -> Result:
    """Each draws its own hold-out, so their AUCs on it agree only to within chance."""
    path = PUBLIC_DATA / "credit" / (WORKBOOKS[file] if workbook else file)
    target, bad = TARGETS[file]
    with tempfile.TemporaryDirectory() as folder:
        build = "build", path, "--target", target, "--bad", bad, "--json", *options
        ours, theirs = _in_turn(
            (*BAREMO, *build, "-o", Path(folder, "a.baremo")),
            (*PEERS, peer, path, str(int(workbook)), target, bad, *LEFT_OUT[file]),
        )
    holdout, auc = json.loads(ours.printed)["samples"]["holdout"], float(theirs.printed)
    assert abs(holdout["auc"] - auc) < 0.002 + holdout["bads"] ** -0.5, (holdout, auc)
    peer += f", at an AUC of {holdout['auc']:.3f} against {auc:.3f}"
    return _beside(work, file.partition(".")[0], ours, peer, theirs, goal)


def _in_turn(*commands: Sequence[str | Path]) -> list[Cost]:
    """Each one's median run. They take turns, so that a busy spell falls on all alike."""
    rounds = [[measure(*each) for each in commands] for _ in range(ROUNDS)]
    by_time = (sorted(runs, key=lambda run: run.elapsed) for runs in zip(*rounds, strict=True))
    return [runs[ROUNDS // 2] for runs in by_time]


def _beside(work: str, data: str, ours: Cost, peer: str, theirs: Cost, goal: float) -> Result:
    detail = f"{ours} against {theirs} for {peer}"
    return Result(work, data, theirs.elapsed / ours.elapsed, "x faster", goal, None, detail)
