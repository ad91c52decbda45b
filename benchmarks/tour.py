"""Clicks through the whole job on one file, and prints how long the event loop ever had to wait."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QTabBar

from benchmarks.harness import peak_bytes
from gui.app import prepare
from gui.preload import Preloader
from gui.window import Window
from scoring.project.stages import Step
from tests.gui.user import User

PATIENCE_SECONDS = 20


class Tour(User):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.actions: dict[str, tuple[float, float]] = {}
        self.cancels: dict[str, float] = {}
        self.beat, self.longest = time.perf_counter(), 0.0
        self._pulse = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(self.feel_pulse)
        self._pulse.start()

    def feel_pulse(self) -> None:
        now = time.perf_counter()
        self.longest, self.beat = max(self.longest, now - self.beat), now

    def _breathe(self) -> None:
        loop = QEventLoop()
        QTimer.singleShot(10, loop.quit)
        loop.exec()

    def time(self, name: str, *steps: Callable[[], object] | str) -> None:
        """A step is something to do, or the name of a button."""
        self.beat = started = time.perf_counter()
        self.longest = 0.0
        for step in steps:
            self.click(step) if isinstance(step, str) else step()
            self.wait()
        self.actions[name] = time.perf_counter() - started, self.longest

    def cancel(self, name: str, start: Callable[[], object], *waits: float) -> None:
        """The worst of cancelling the same work after each of these times, if it lasts so long."""
        for wait in waits:
            start()
            due = time.perf_counter() + wait
            self.until(lambda due=due: time.perf_counter() > due or not self.session.workers.jobs)
            if not self.session.workers.jobs:
                return
            asked = time.perf_counter()
            self.session.workers.cancel_all()
            self.until(lambda: not self.session.workers.jobs)
            self.cancels[name] = max(self.cancels.get(name, 0), time.perf_counter() - asked)

    def train(self) -> None:
        """A network that is still learning after a while is stopped, which keeps its best."""
        self.click("Train", wait=False)
        due = time.perf_counter() + PATIENCE_SECONDS
        self.until(lambda: not self.busy or time.perf_counter() > due)
        if self.page.live.isVisible():
            self.click("Stop and keep the best")

    def every_tab(self) -> None:
        for bar in self.visible(QTabBar)[:1]:
            for position in (*range(bar.count()), 0):
                bar.setCurrentIndex(position)
                self.wait()

    def visit(self, step: Step) -> None:
        self.time(f"{step} page", lambda: self.go_to(step), self.every_tab)


def whole_job(tour: Tour, data: Path) -> None:
    from gui import exporting

    session, window, folder = tour.session, tour.window, data.parent
    tour.cancel("import", lambda: window.files.open(data), 0.7)
    tour.front.reject()
    tour.time("import", lambda: window.files.open(data), "Finish")
    tour.time("target", "Malo: Bad", "Bueno: Good", "Finish")
    for step in (Step.DATA, Step.SAMPLES, Step.BINS):
        tour.visit(step)
    tour.time("one variable's bins", lambda: tour.page.open("ingreso_mensual"))
    for step in (Step.VARIABLES, Step.MODELS):
        tour.visit(step)
    tour.visit(Step.VALIDATION)
    if tour.page.shown.field.awaiting_folds:
        tour.time("cross-validation", "Cross-validate")
    tour.go_to(Step.MODELS)
    for model in ("Tuned scorecard", "Neural network"):
        tour.click(model)
        tour.cancel(model.lower(), lambda: tour.click("Train", wait=False), 0.4, 1.5)
        tour.wait()
        if tour.page.viewed.shown.fitted is None:
            tour.time(f"train the {model.lower()}", tour.train, tour.every_tab)
    tour.time("compare the models", lambda: tour.go_to(Step.VALIDATION))
    tour.visit(Step.CUTOFF)
    tour.time("confirm the cut-off", "Confirm this cut-off")
    tour.visit(Step.SCORECARD)
    tour.time("change the scale and undo", lambda: tour.find("scale.pdo").stepUp(), "Undo")
    tour.cancel("a new split", lambda: session.set("sampling.seed", 9, ""), 0.3)
    tour.time("undo a new split", "Undo")
    tour.visit(Step.APPLICANT)
    tour.files += [folder / "card.xlsx"]
    tour.time("export the scorecard", lambda: exporting.export_scorecard(session, window))
    for suffix in (".docx", ".pdf", ".xlsx"):
        tour.files += [folder / f"document{suffix}"]
        exporting.export_document(session, window)
        tour.find("suffix").choose(suffix)
        tour.time(f"export the document as {suffix}", "Export")
    tour.files += [folder / "project.baremo"] * 2
    tour.time("save", "Save")
    tour.time("open", "New", "Open a project")
    for step in (Step.BATCH, Step.MONITOR):
        tour.go_to(step)
        tour.files += [data]
        tour.time(f"{step} of the same file", "Choose a file", "Finish", tour.every_tab)


def target_from_history(tour: Tour, data: Path, history: Path) -> None:
    tour.time("import", lambda: tour.window.files.open(data), "Finish")
    tour.files += [history]
    route = "Work it out from the repayment history", "Choose the history's file…"
    tour.time("import the history", *route, "Finish")
    for page in ("roll rates", "vintages", "classes"):
        tour.time(page, "Next")
    tour.time("another definition of bad", lambda: tour.find("Bad from (days late)").stepUp())
    tour.time("target from the history", "Finish", tour.every_tab)


if __name__ == "__main__":
    os.environ.update(BAREMO_HOME=str(Path(sys.argv[1]).parent), LANGUAGE="en_US")
    application = QApplication([])
    prepare(application)
    tour = Tour(Window())
    tour.window.resize(1093, 550)
    tour.window.show()
    tour.time("first seconds", lambda: tour.until(Preloader(tour.window).finished))
    for picker in ("getOpenFileName", "getSaveFileName"):
        setattr(QFileDialog, picker, lambda *_: (str(tour.files.pop(0)), ""))
    try:
        (target_from_history if sys.argv[2:] else whole_job)(tour, *map(Path, sys.argv[1:]))
    finally:
        tour.session.workers.shut_down()
        peak = peak_bytes(os.getpid())
        print(json.dumps({"actions": tour.actions, "cancels": tour.cancels, "peak": peak}))
