"""Provisions for the file that Batch has scored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QWidget

from gui.exporting import pick_output, write_output
from gui.language import localiser, tr
from gui.render.report import ReportView
from gui.session import LatestJob, Session
from gui.widgets.basic import STRETCH, button, column, label, panel, row, scrolling
from gui.widgets.dialogs import Dialog
from gui.widgets.form import Choices, Form, NumberBox
from scoring.core.errors import UserError
from scoring.core.messages import Text, msg
from scoring.data.dataset import Kind
from scoring.evaluation.lifetime import LateShare
from scoring.evaluation.plan import ProvisionPlan
from scoring.export.formats import ROW_FORMATS, ExportFormat, format_of
from scoring.export.rows import write_rows
from scoring.population.history.classes import LONGEST_WINDOW
from scoring.project.applicant_files import ApplicantFiles
from scoring.project.batch import Batch, scored_table, typed_cells
from scoring.project.example import open_loans
from scoring.project.kept_provisions import keep_plan, kept_plan
from scoring.project.provisions import (
    HIGHEST_RATE,
    HIGHEST_STRESS,
    Provisions,
    known_window,
    provide,
    provisions_table,
    starting_plan,
    with_provisions,
)
from scoring.project.stages import Run
from scoring.reports import provisions as report
from scoring.reports.batch import SCORED_WORDS
from scoring.reports.blocks import Report

USUAL_DAYS = (0, 1, 31, 61, 91, 121, 181, 361)
"""Where the lines of an empty table start."""


class ProvisionsBar(QWidget):
    """The way from a scored file to its provisions."""

    def __init__(self, session: Session, load: Callable[[ApplicantFiles], object]) -> None:
        super().__init__()
        self._session = session
        self._batch: Batch | None = None
        self._plan: ProvisionPlan | None = None
        """The last one used with a published model, which cannot be changed to hold it."""
        self._example = button(
            msg("Use simulated open loans"), lambda: load(ApplicantFiles(open_loans()))
        )
        self.setLayout(row(STRETCH, self._example, button(report.TITLE, self._open)))
        self.hide()

    def offer(self, batch: Batch | None) -> None:
        self._batch = batch
        self.setVisible(batch is not None)
        self._example.setVisible(batch is not None and batch.published.model.simulated)

    def _open(self) -> None:
        if self._batch:
            plan = starting_plan(self._batch, self._plan or self._kept())
            ProvisionsDialog(self._session, self, self._batch, plan, self._keep).open()

    def _kept(self) -> ProvisionPlan | None:
        return kept_plan(published) if (published := self._session.published) else None

    def _keep(self, plan: ProvisionPlan) -> None:
        if published := self._session.published:
            self._plan = plan
            keep_plan(published, plan)
        elif plan != self._session.recipe.validation.provisions:
            self._session.edit(with_provisions(self._session.recipe, plan), report.TITLE)


@dataclass(frozen=True)
class _Choices:
    plan: ProvisionPlan
    stress: float = 0


class ProvisionsDialog(Dialog):
    """The assumptions on the left, and what they come to on the right."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        batch: Batch,
        plan: ProvisionPlan,
        done: Callable[[ProvisionPlan], object],
    ) -> None:
        super().__init__(parent.window(), report.TITLE)
        self._session, self._batch, self._done = session, batch, done
        self._choices, self._latest = _Choices(plan), LatestJob(session, self)
        self.shown: tuple[Provisions, Report] | None = None
        self.said, self.view = label("", "headline"), ReportView()
        self.form = Form(lambda: self._choices, self._change)
        self._add_options()
        self._savers = (
            button(msg("Save the totals"), self._save_totals),
            button(msg("Save each loan"), self._save_rows),
        )
        side = scrolling(panel(column(self.form, STRETCH, margin=4)))
        side.setFixedWidth(270)
        results = column(self.said, self.view, row(*self._savers, STRETCH))
        results.setStretch(1, 1)
        self.body.addLayout(row(side, results))
        self.resize(1060, 520)
        self._change(self._choices, "")

    def accept(self) -> None:
        super().accept()
        self._done(self._choices.plan)

    def _add_options(self) -> None:
        form, published = self.form, self._batch.published
        numbers = self._columns(Kind.NUMBER)
        form.choice(report.BALANCE, "plan.balance", numbers)
        form.choice(report.MONTHS_LEFT, "plan.months_left", numbers)
        form.choice(report.DAYS_LATE, "plan.days_late", numbers)
        if published.hazard:
            form.choice(report.AGE, "plan.age", numbers)
        if not known_window(published):
            form.number(report.WINDOW, "plan.window", 0, LONGEST_WINDOW, unset="?")
        form.number(report.LOSS, "plan.loss_given_default", 0, 1, percent=True, step=0.05)
        form.number(
            report.RATE,
            "plan.rate",
            0,
            HIGHEST_RATE,
            decimals=2,
            percent=True,
            when=lambda choices: not choices.plan.rate_column,
        )
        form.choice(msg("Column of monthly rates"), "plan.rate_column", numbers)
        form.choice(msg("Totals by"), "plan.by", self._columns(Kind.CATEGORY, Kind.NUMBER))
        form.number(
            msg("Stress"), "stress", 0, HIGHEST_STRESS, percent=True, step=0.1, tip=report.STRESS
        )
        form.heading(report.OWN_TABLE)
        form.add(panel(self._table_grid()))

    def _table_grid(self) -> QGridLayout:
        grid, table = QGridLayout(), self._choices.plan.table
        last = max((each.from_days for each in table), default=-1)
        lines = [*table, *(LateShare(days, 0) for days in USUAL_DAYS if days > last)]
        titles = report.FROM_DAYS, report.OF_BALANCE
        self.lines = [(NumberBox(0, 9999), NumberBox(0, 100, 2)) for _ in lines]
        for place, title in enumerate(titles):
            grid.addWidget(label(title, "muted"), 0, place)
        for at, (boxes, line) in enumerate(zip(self.lines, lines, strict=True), 1):
            boxes[1].setSuffix(" %")
            for place, value in enumerate((line.from_days, 100 * line.share)):
                boxes[place].setValue(value)
                boxes[place].setAccessibleName(f"{tr(titles[place])}: {at}")
                boxes[place].valueChanged.connect(lambda: self._read_table())
                grid.addWidget(boxes[place], at, place)
        return grid

    def _read_table(self) -> None:
        lines = tuple(LateShare(int(d.value()), round(s.value() / 100, 6)) for d, s in self.lines)
        plan = replace(self._choices.plan, table=tuple(each for each in lines if each.share))
        self._change(replace(self._choices, plan=plan), "")

    def _columns(self, *kinds: Kind) -> Choices:
        names = (each.name for each in self._batch.source.table.columns if each.kind in kinds)
        return [("", msg("(no column)")), *((name, name) for name in names)]

    def _change(self, choices: _Choices, _: Text) -> None:
        self._choices, batch = choices, self._batch
        self.form.refresh()
        self._hold(None)

        def work(run: Run) -> tuple[Provisions, Report]:
            found = provide(batch, choices.plan, choices.stress, run.progress)
            return found, report.provisions_report(found)

        self._latest.run(work, self._show, failed=self._fail)

    def _hold(self, shown: tuple[Provisions, Report] | None) -> None:
        self.shown = shown
        for each in (self.view, *self._savers):
            each.setEnabled(shown is not None)

    def _show(self, shown: tuple[Provisions, Report]) -> None:
        self._hold(shown)
        self.said.setText(tr(shown[1].headline or ""))
        self.view.show_report(shown[1])

    def _fail(self, error: UserError) -> None:
        self.said.setText(tr(error.message))
        self.view.show_report(Report(report.TITLE))

    def _pick(self, name: Text, *formats: ExportFormat) -> Path | None:
        whole = f"{Path(self._batch.source.name).stem} - {tr(name)}"
        return pick_output(self._session, self, whole, formats)

    def _save_totals(self) -> None:
        from scoring.export.workbook import write_workbook

        shown, words = self.shown, localiser()
        if shown and (path := self._pick(report.TITLE, ExportFormat.WORKBOOK)):
            self._write(path, lambda run: write_workbook(path, shown[1], words, run.progress))

    def _save_rows(self) -> None:
        shown, batch, words = self.shown, self._batch, localiser()
        if not (shown and (path := self._pick(msg("Loans"), *ROW_FORMATS))):
            return
        for_people = format_of(path, ROW_FORMATS) is not ExportFormat.CSV
        titles = SCORED_WORDS | report.PROVISION_WORDS if for_people else None

        def write(run: Run) -> None:
            cells = typed_cells(batch.source, run.progress.part(0, 0.4))
            scored = scored_table(batch, cells, words, run.progress.part(0.4, 0.5), titles)
            table = provisions_table(shown[0], scored, words, titles)
            write_rows(path, table, run.progress.part(0.5, 1), for_excel=True)

        self._write(path, write)

    def _write(self, path: Path, write: Callable[[Run], object]) -> None:
        """The job is the main window's, so that closing this does not lose the file."""
        write_output(self._session, self.parentWidget() or self, path, write)
