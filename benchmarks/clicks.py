"""The whole job through the window. Each function is run in a process of its own."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.tour import Tour
from scoring.project.stages import Step


def whole_job(name: str, file: str) -> None:
    tour, data = Tour(name), Path(file)
    tour.feel_pulse()
    tour.cancel("import", lambda: tour.window.files.open(data), 0.7)
    tour.front.reject()
    tour.time("import", lambda: tour.window.files.open(data), "Finish")
    tour.time("target and summary", "Malo: Bad", "Bueno: Good", "Finish")
    tour.time("confirm the variables", "Yes to all")
    tour.visit(Step.TARGET)
    _export(tour, "the labelled table", data.with_name("y.csv"), "Save the labelled table…")
    _build(tour)
    _hand_on(tour, data.parent)
    _use(tour, data)
    tour.end()


def target_from_history(name: str, loans: str, history: str) -> None:
    tour = Tour(name)
    tour.feel_pulse()
    tour.time("import", lambda: tour.window.files.open(Path(loans)), "Finish")
    tour.files += [history] * 2
    tour.click("Work it out from the repayment history")
    tour.cancel("the history's import", "Choose the history's file…", 0.2)
    tour.front.reject()
    tour.time("import the history", "Choose the history's file…", "Finish")
    for page in ("roll rates", "vintages", "classes"):
        tour.time(page, "Next")
    tour.time("another definition of bad", lambda: tour.find("Bad from (days late)").stepUp())
    tour.time("target from the history", "Finish", tour.every_tab)
    tour.end()


def _build(tour: Tour) -> None:
    for step in (Step.DATA, Step.SAMPLES, Step.BINS):
        tour.visit(step)
    tour.time("one variable's bins", lambda: tour.page.open("ingreso_mensual"))
    for step in (Step.VARIABLES, Step.MODELS, Step.VALIDATION):
        tour.visit(step)
    # A small sample's card is cross-validated unasked, as part of the page.
    if tour.page.shown.comparison.awaiting_cross_validation:
        tour.cancel("cross-validation", "Cross-validate", 0.3)
        tour.wait()
    if tour.page.shown.comparison.awaiting_cross_validation:
        tour.time("cross-validation", "Cross-validate")
    tour.go_to(Step.MODELS)
    tour.click("Neural network")
    tour.cancel("the neural network", "Train", 0.15, 1.5)
    tour.wait()
    tour.time("train the neural network", tour.train, tour.every_tab)
    tour.time("compare the models", lambda: tour.go_to(Step.VALIDATION))
    tour.visit(Step.CUTOFF)
    tour.time("confirm the cut-off", "Confirm this cut-off")
    tour.visit(Step.SCORECARD)
    tour.time("change the scale and undo", lambda: tour.find("scale.pdo").stepUp(), "Undo")
    tour.cancel("a new split", lambda: tour.session.set("sampling.seed", 9, ""), 0.3)
    tour.time("undo a new split", "Undo")


def _hand_on(tour: Tour, folder: Path) -> None:
    def from_menu(entry: str, suffix: str = "", confirm: str = "") -> Callable[[], None]:
        def choose() -> None:
            menu = tour.window.toolbar.exports
            menu.aboutToShow.emit()
            next(each for each in menu.actions() if each.text() == entry).trigger()
            if confirm:
                tour.wait()
                if suffix:
                    (box := tour.find("Format")).choose(
                        next(f for f in box.values if f.suffix == suffix)
                    )
                tour.click(confirm, wait=False)

        return choose

    _export(tour, "the scorecard", folder / "card.xlsx", from_menu("Scorecard for Excel"))
    for suffix in (".docx", ".pdf", ".xlsx"):
        start = from_menu("Model document", suffix, "Export")
        _export(tour, f"the document as {suffix}", folder / f"document{suffix}", start)
    _export(tour, "SQL", folder / "card.sql", from_menu("SQL query", confirm="Export"))
    _export(tour, "PMML", folder / "card.pmml", from_menu("PMML"))
    start = from_menu("Publish for credit officers", confirm="Publish")
    _export(tour, "the published model", folder / "model.baremo", start)
    _export(tour, "the project", project := folder / "project.baremo", tour.window.files.save_as)
    tour.click("New")
    tour.cancel("opening", lambda: tour.window.files.open(project), 0.3)
    tour.time("open", lambda: tour.window.files.open(project))


def _use(tour: Tour, data: Path) -> None:
    tour.visit(Step.APPLICANT)
    tour.visit(Step.DECISIONS)
    for step in (Step.BATCH, Step.MONITOR):
        tour.go_to(step)
        tour.files += [data]
        tour.time(f"{step} of the same file", "Choose a file", "Finish", tour.every_tab)
        if step is Step.BATCH:
            _export(tour, "the scored file", data.with_name("scored.csv"), "Save the scored file")
        else:
            tour.cancel("the monitor", lambda: tour.session.set("scale.pdo", 30, ""), 0.2)


def _export(tour: Tour, what: str, path: Path, start: Callable[[], object] | str) -> None:
    tour.files += [path] * 2
    tour.cancel(f"writing {what}", start, 0.2)
    tour.wait()
    tour.time(f"write {what}", start)
    assert path.exists()
