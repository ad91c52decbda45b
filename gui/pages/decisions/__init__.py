"""Decisions: the log of this computer and, at head office, of every branch."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from PySide6.QtWidgets import QTabWidget

from gui.exporting import pick_output, save_report, write_output
from gui.language import literal, localiser, tr
from gui.lender import TITLE, LenderDialog
from gui.pages.decisions.listing import SHOWN_ENTRIES, EntryList
from gui.pages.page import Page
from gui.render.report import ReportView
from gui.session import Session
from gui.widgets.basic import STRETCH, button, column, panel, row
from gui.widgets.form import ChoiceBox
from scoring.core.messages import msg
from scoring.export.formats import ExportFormat
from scoring.export.rows import write_rows
from scoring.project.decisions.entry import LogEntry
from scoring.project.decisions.search import find, override_reasons, pending_reviews, tallies
from scoring.project.recipe import Recipe
from scoring.project.stages import Run, Step
from scoring.reports.applicant.log import log_headline, log_rows
from scoring.reports.blocks import Report
from scoring.reports.branches import branches_report

Listing = tuple[list[LogEntry], int]
"""The entries found, and the number of pending reviews."""


class DecisionsPage(Page[Listing | Report]):
    step = Step.DECISIONS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list, self.view, self._tabs = EntryList(session), ReportView(), QTabWidget()
        self._report = Report("")
        self._period = ChoiceBox(
            [
                ("30 days", msg("The last 30 days")),
                ("month", msg("This month")),
                ("last month", msg("The previous month")),
                ("year", msg("This year")),
                ("ever", msg("Since the start")),
            ]
        )
        self._period.setAccessibleName(tr(msg("Period")))
        self._period.setMinimumWidth(200)
        summary = panel(column(row(self._period, STRETCH), self.view, margin=6))
        self._tabs.addTab(self.list, literal(msg("Decision log")))
        self._tabs.addTab(summary, literal(msg("By branch and officer")))
        self.results.addWidget(self._tabs, 1)
        self.top.addWidget(button(TITLE, lambda: LenderDialog(session, self).open()))
        self._export = button(msg("Export to Excel"), self._write)
        self.top.addWidget(self._export)
        for signal in (self._tabs.currentChanged, self._period.currentIndexChanged):
            signal.connect(lambda _: self.refresh())
        actions = (msg("Export to Excel"), msg("Save the report"))
        self._tabs.currentChanged.connect(lambda at: self._export.setText(literal(actions[at])))
        self.list.changed.connect(self.refresh)
        session.folder.arrived.connect(self.refresh)

    def job(self, recipe: Recipe) -> Callable[[Run], Listing | Report]:
        search, span = self.list.search, _span(self._period.value, date.today())
        if self._tabs.currentIndex():
            return lambda _: branches_report(tallies(*span), override_reasons(*span))
        return lambda _: (find(search, SHOWN_ENTRIES + 1), pending_reviews())

    def present(self, result: Listing | Report) -> None:
        if isinstance(result, Report):
            self._report = result
            self.say(result.headline)
            self.view.show_report(result)
            self._export.setEnabled(bool(result.blocks))
        else:
            found, pending = result
            self.say(log_headline(len(found), SHOWN_ENTRIES, pending))
            self.list.show_entries(found[:SHOWN_ENTRIES])
            self._export.setEnabled(bool(found))

    def _write(self) -> None:
        session, words, name = self.session, localiser(), tr(msg("Decision log"))
        if self._tabs.currentIndex():
            period = f"{tr(self._report.title)}: {self._period.currentText()}"
            save_report(session, self, replace(self._report, title=period), tr(self._report.title))
        elif path := pick_output(session, self, name, [ExportFormat.WORKBOOK]):
            search = self.list.search

            def write(run: Run) -> None:
                rows = log_rows(find(search, progress=run.progress.part(0, 0.4)), words)
                write_rows(path, rows, run.progress.part(0.4, 1), for_excel=True)

            write_output(session, self, path, write)


def _span(period: str, today: date) -> tuple[date, date]:
    """A period's first day, and the day after its last."""
    first = today.replace(day=1)
    if period == "last month":
        return (first - timedelta(1)).replace(day=1), first
    starts = {"30 days": today - timedelta(29), "month": first, "year": first.replace(month=1)}
    return starts.get(period, date.min), date.max


PAGE = DecisionsPage
