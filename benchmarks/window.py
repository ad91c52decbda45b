"""How soon the window appears, and whether it stalls while the whole job is clicked through."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator

from benchmarks.harness import ROOT, Result, apart, seconds
from benchmarks.portfolio import portfolio
from scoring.export.rows import write_rows
from scoring.project.example import example_history, example_recipe

SIZES = ((30_000, 25), (100_000, 50), (1_000_000, 50), (20_000, 2500))
LOANS_WITH_HISTORY = 80_000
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
    yield from apart("drawing", "dragged_edge")
    yield from apart("drawing", "live_curves")
    tours = {}
    for rows, columns in SIZES:
        with portfolio(rows, columns) as path:
            tours[rows] = [
                *apart("clicks", "whole_job", f"simulated, {rows:,} x {columns:,}", path)
            ]
        yield from tours[rows]
    for small, large in zip(tours[100_000][-2:], tours[1_000_000][-2:], strict=True):
        yield Result(large.work, "ten times the rows", large.figure / small.figure, "x", None, 12)
    with portfolio(LOANS_WITH_HISTORY, 25) as path:
        history = example_history(example_recipe(LOANS_WITH_HISTORY)).table
        write_rows(months := path.with_name("history.csv"), history)
        name = f"simulated, {history.rows:,} loan-months"
        yield from apart("clicks", "target_from_history", name, path, months)


def _python(script: str, language: str) -> Callable[[], object]:
    environment = {**os.environ, "LANGUAGE": language}
    return lambda: subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=environment, check=True
    )
