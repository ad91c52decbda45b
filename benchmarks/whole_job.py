"""Whole commands, from the start of the process to its end."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.binning import wide
from benchmarks.harness import PUBLIC_DATA, ROOT, Result, goal_at, peak_bytes, seconds, speed_up
from benchmarks.portfolio import TARGET, portfolio
from scoring.export.rows import write_rows
from scoring.project.example import example_history, example_recipe

BAREMO = (sys.executable, str(ROOT / "main.py"))
SIZES = ((100_000, 50), (1_000_000, 50), (20_000, 2500))
MONTHS_A_LOAN = 13
"""On average, so that the history has about as many rows as the table."""
PEER = """
import sys
import pandas as pd
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

workbook, card_file, jobs, header, target, bad_value, *left_out = sys.argv[1:]
loans = pd.read_excel(workbook, header=int(header)).drop(columns=left_out)
bad = (loans.pop(target).astype(str) == bad_value).astype(int)
seen, unseen, bad_seen, bad_unseen = train_test_split(
    loans, bad, test_size=0.3, stratify=bad, random_state=1
)
bins = BinningProcess(list(loans), selection_criteria={"iv": {"min": 0.02}}, n_jobs=int(jobs))
card = Scorecard(bins, LogisticRegression()).fit(seen, bad_seen)
card.table().to_csv(card_file)
print(roc_auc_score(bad_unseen, card.predict_proba(unseen)[:, 1]))
"""
TAIWAN = PUBLIC_DATA / "credit" / "taiwan_default_two_header_rows.xlsx"
HISTORY = ("--id", "id_préstamo", "--period", "mes", "--days", "días_mora")


def run() -> Iterator[Result]:
    if TAIWAN.exists():
        columns = "default payment next month", "1", "ID", "SEX", "MARRIAGE"
        yield _beside_a_script("Taiwan", TAIWAN, 30_000, 1, *columns)
    for rows in (1000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            write_rows(workbook := Path(folder, "loans.xlsx"), wide(rows, 25).data.source.table)
            yield _beside_a_script(f"simulated, {rows:,} x 25", workbook, rows, 0, "bad", "1")
    yield Result("baremo --version", "", seconds(lambda: _measure(*BAREMO, "--version")), "s")
    small, large, widest = (_commands(*size) for size in SIZES)
    for data, commands in (("1,000,000 x 50", large), ("20,000 x 2,500", widest)):
        for name, (took, peak, _) in commands.items():
            detail = f"takes {took:.1f} s"
            yield Result(f"baremo {name}", f"simulated, {data}", peak / 1e9, "GB", None, 2, detail)
    for name in large:
        for at, what in enumerate(("time", "memory")):
            growth = large[name][at] / small[name][at]
            yield Result(f"baremo {name}", "ten times the rows", growth, f"x the {what}", None, 12)


def _beside_a_script(
    name: str, workbook: Path, rows: int, header: int, target: str, bad: str, *left_out: str
) -> Result:
    """Each draws its own hold-out, so their AUCs on it agree only to within chance."""
    said: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as folder:

        def ours() -> None:
            build = "build", workbook, "--target", target, "--bad", bad, "--json"
            said["ours"] = _measure(*BAREMO, *build, "-o", f"{folder}/a.baremo")[2]

        def theirs(jobs: int) -> None:
            given = workbook, f"{folder}/a.csv", str(jobs), str(header), target, bad, *left_out
            said["theirs"] = _measure(sys.executable, "-c", PEER, *given)[2]

        own, peer = seconds(ours, 8), min(seconds(partial(theirs, jobs), 8) for jobs in (1, -1))
    holdout = json.loads(said["ours"])["samples"]["holdout"]
    assert abs(holdout["auc"] - float(said["theirs"])) < 0.002 + holdout["bads"] ** -0.5, said
    return speed_up(
        "workbook to scorecard", name, own, "pandas and optbinning", peer, goal_at(rows, 5)
    )


def _commands(rows: int, columns: int) -> dict[str, tuple[float, float, bytes]]:
    with portfolio(rows, columns) as data:
        project, months = data.with_suffix(".baremo"), data.with_name("history.csv")
        write_rows(months, example_history(example_recipe(rows // MONTHS_A_LOAN)).table)
        build = "build", data, *TARGET, "--cutoff", "520", "-o", project
        commands = {
            "inspect": ("inspect", data),
            "history": ("history", months, *HISTORY, "--bad-from", "60", "--window", "12"),
            **{
                f"build {kind}": (*build, "--model", kind) for kind in ("network", "tuned", "logit")
            },
            "score": ("score", project, data, "-o", data.with_name("scored.csv")),
            "monitor": ("monitor", project, data),
            **{
                f"export {suffix}": ("export", project, "-o", data.with_name(f"model{suffix}"))
                for suffix in (".xlsx", ".pdf", ".docx", ".sql", ".pmml", ".baremo")
            },
        }
        return {name: _measure(*BAREMO, *words) for name, words in commands.items()}


def _measure(*command: str | Path) -> tuple[float, float, bytes]:
    """Seconds, bytes of memory at the peak, and what it printed."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as printed:
        with subprocess.Popen(command, stdout=printed, stderr=subprocess.DEVNULL) as child:
            while child.poll() is None:
                peak = max(peak, peak_bytes(child.pid))
                time.sleep(0.01)
        assert child.returncode == 0, command
        printed.seek(0)
        return time.perf_counter() - started, float(peak), printed.read()
