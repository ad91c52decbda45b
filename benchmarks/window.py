"""How soon the window appears, and whether it stalls while the whole job is clicked through.

Each tour runs in a process of its own, so that its peak memory is the window's alone.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import Result, seconds
from benchmarks.portfolio import portfolio
from scoring.export.rows import write_rows
from scoring.project.example import example_history, example_recipe

SIZES = ((30_000, 25), (1_000_000, 50), (20_000, 2500))
LOANS_WITH_HISTORY = 80_000
ROOT = Path(__file__).resolve().parents[1]
BARE = "import os, PySide6.QtWidgets, pyqtgraph, pandas; os._exit(0)"
APPEAR = """
import os, main
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda self: (self.processEvents(), os._exit(0))
main.main([])
"""


def run() -> Iterator[Result]:
    for language in ("en", "es"):
        ours, bare = (seconds(_python(script, language), 8) for script in (APPEAR, BARE))
        detail = f"{ours:.2f} s against {bare:.2f} s to import PySide6, pyqtgraph and pandas"
        yield Result("window appears", language, ours / bare, "x the imports", None, 1.5, detail)
    for rows, columns in SIZES:
        with portfolio(rows, columns) as path:
            yield from _tour(f"simulated, {rows:,} x {columns:,}", path)
    with portfolio(LOANS_WITH_HISTORY, 25) as path:
        history = example_history(example_recipe(LOANS_WITH_HISTORY)).table
        write_rows(months := path.with_name("history.csv"), history)
        yield from _tour(f"simulated, {history.rows:,} loan-months", path, months)


def _tour(data: str, *files: Path) -> Iterator[Result]:
    command = [sys.executable, "-m", "benchmarks.tour", *files]
    toured = json.loads(subprocess.check_output(command, cwd=ROOT))
    for action, (took, pause) in toured["actions"].items():
        yield Result(
            f"window: {action}", data, 1000 * pause, "ms pause", None, 100, f"takes {took:.2f} s"
        )
    for action, lag in toured["cancels"].items():
        yield Result(f"window: cancel {action}", data, lag, "s", at_most=0.5)
    yield Result("window: memory", data, toured["peak"] / 1e9, "GB at peak", at_most=2)


def _python(script: str, language: str) -> Callable[[], object]:
    environment = {**os.environ, "LANGUAGE": language}
    return lambda: subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=environment, check=True
    )
