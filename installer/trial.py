"""What every check asks of an installed Baremo, wherever it is installed."""

import csv
import json
import math
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

Command = Callable[..., str]
"""Runs the installed `baremo` with these arguments in the trial's folder, and gives its stdout."""

LOANS = 2000
OUTCOME = ("--target", "resultado", "--bad", "malo", "--cutoff", "500")
EXPORTS = {".xlsx": b"PK", ".docx": b"PK", ".pdf": b"%PDF", ".pmml": b"<?xml", ".sql": b"--"}
OPEN_THE_LOG = "from scoring.project.decision_log import next_version; next_version('', '')"
"""For the installed Python: no command writes to the decision log."""


def expect(holds: object, what: str) -> None:
    print("ok    " if holds else "FAILED", what, flush=True)
    if not holds:
        raise SystemExit(1)


def work_before_upgrade(baremo: Command, folder: Path) -> None:
    """Leave a project, a published model and their scores, by commands that every version has."""
    _write_loans(folder / "antes.csv")
    baremo("build", "antes.csv", *OUTCOME, "-o", "proyecto_anterior.baremo")
    baremo("export", "proyecto_anterior.baremo", "-o", "publicado_anterior.baremo")
    baremo("score", "publicado_anterior.baremo", "antes.csv", "-o", "puntajes_anteriores.csv")


def expect_work_kept(baremo: Command, folder: Path) -> None:
    before = [row["score"] for row in _rows(folder / "puntajes_anteriores.csv")]
    for kind in ("proyecto", "publicado"):
        baremo("score", f"{kind}_anterior.baremo", "antes.csv", "-o", f"{kind}.csv")
        after = [row["score"] for row in _rows(folder / f"{kind}.csv")]
        expect(len(after) == LOANS and after == before, f"scores alike with the earlier {kind}")


def main_job(baremo: Command, folder: Path) -> None:
    """Run the main job: from simulated loans, as a Spanish Excel saves them, to every export."""
    _write_loans(folder / "créditos.csv")
    build = ("build", "créditos.csv", *OUTCOME)
    for model in ("network", "tuned", "logit"):
        built = json.loads(baremo(*build, "--model", model, "-o", "proyecto.baremo", "--json"))
        expect(built["samples"]["holdout"]["auc"] > 0.7, f"builds the {model} model")
    for suffix, start in EXPORTS.items():
        baremo("export", "proyecto.baremo", "-o", f"modelo{suffix}")
        expect((folder / f"modelo{suffix}").read_bytes().startswith(start), f"exports {suffix}")
    baremo("export", "proyecto.baremo", "-o", "publicado.baremo")
    baremo("score", "publicado.baremo", "créditos.csv", "-o", "puntajes.csv")
    decided = [row for row in _rows(folder / "puntajes.csv") if row["score"] and row["decision"]]
    expect(len(decided) == LOANS, "scores every row with the published model")
    watched = json.loads(baremo("monitor", "publicado.baremo", "créditos.csv", "--json"))
    expect(watched["verdict"] == "keep", "monitors")


@contextmanager
def virtual_screen() -> Iterator[None]:
    """Xvfb, on a display number of its own choosing, with DISPLAY set to it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield
        finally:
            server.terminate()


def photograph_window(picture: Path) -> None:
    """Wait for the window to show the project, and save the screen."""
    search = ["xdotool", "search", "--onlyvisible", "--name", "proyecto.baremo"]
    wait_until(lambda: subprocess.run(search, capture_output=True).stdout, "opens the project")
    time.sleep(8)
    subprocess.run(["import", "-window", "root", picture], check=True)
    colours = subprocess.check_output(["identify", "-format", "%k", picture])
    expect(int(colours) > 100, f"draws its window: see {picture}")


def wait_until(condition: Callable[[], object], what: str, seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.5)
    expect(condition(), what)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def _write_loans(path: Path) -> None:
    draw = random.Random(1)
    lines = ["ingreso;antigüedad;vivienda;resultado"]
    for _ in range(LOANS):
        income, years = draw.gauss(0, 1), draw.randrange(20)
        home = draw.choice(["propia", "alquilada", "familiar"])
        log_odds = 0.5 + income + years / 10 + (home == "propia")
        outcome = "bueno" if draw.random() < 1 / (1 + math.exp(-log_odds)) else "malo"
        lines.append(f"{900 * math.exp(income / 2):.2f};{years};{home};{outcome}".replace(".", ","))
    path.write_text("\n".join(lines), "cp1252")
