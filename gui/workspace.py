"""The rail and the page that it has chosen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtWidgets import QStackedWidget, QWidget

from gui.network_bar import NetworkBar
from gui.pages.page import Page
from gui.rail import Rail
from gui.refitting import RefitOffer
from gui.session import LatestJob, Session
from gui.status_bar import announce
from gui.steps import USE
from gui.widgets.basic import column, row
from scoring.core.messages import Message
from scoring.project.changes import ModelOutline, model_outline
from scoring.project.decisions.entry import LogEntry
from scoring.project.file import Project, predates_safeguards
from scoring.project.stages import Step
from scoring.project.status import Status, step_statuses
from scoring.reports.validation.changes import change_sentence

if TYPE_CHECKING:
    from gui.pages.applicant import ApplicantPage

CHANGE_SECONDS = 30
"""How long the foot of the window says what an edit did to the model."""


class Workspace(QWidget):
    """The rail and the pages of an open project or model.

    A page is made, and its module imported, when it is first shown.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.pages: dict[Step, Page[Any]] = {}
        self.rail = Rail(building=session.published is None)
        self._stack = QStackedWidget()
        self._outline: ModelOutline | None = None
        self._catching_up = LatestJob(session, self)
        self._bar = NetworkBar(session)
        self._refit = RefitOffer(session)
        pages = column(self._bar, self._refit, self._stack, spacing=0)
        pages.setStretch(2, 1)
        self.setLayout(row(self.rail, pages, spacing=0))
        session.entry_wanted.connect(self._open_entry)
        self.rail.chosen.connect(self._show_page)
        session.changed.connect(self._stop_catching_up)

    @property
    def page(self) -> Page[Any]:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    def go_to(self, step: Step, start: bool = False) -> None:
        self.rail.select(step)
        if start:
            self.page.start()

    def take_over(self, earlier: "Workspace") -> None:
        self.rail.reviewed |= earlier.rail.reviewed
        for step in earlier.pages.keys() & USE:
            self._page(step).take_over(earlier.pages[step])

    def _open_entry(self, entry: LogEntry) -> None:
        self.go_to(Step.APPLICANT)
        cast("ApplicantPage", self.page).open_entry(entry)

    def _show_page(self, step: Step) -> None:
        self._bar.show_for(step)
        self._stop_catching_up()
        if step is Step.SUMMARY:
            # What an edit did is told in AUC, which that page does not explain.
            announce(self, Message(""))
        self._stack.setCurrentWidget(self._page(step))

    def _page(self, step: Step) -> Page[Any]:
        if step not in self.pages:
            self.pages[step] = import_module(f"gui.pages.{step}").PAGE(self._session)
            self.pages[step].refreshed.connect(self._catch_up)
            self.pages[step].reviewed.connect(lambda: self.rail.review(step))
            self._stack.addWidget(self.pages[step])
        return self.pages[step]

    def _catch_up(self) -> None:
        """Once the page on screen has its result, the other steps get theirs."""
        if self._session.published is None:
            recipe, show = self._session.recipe, self.rail.show_statuses
            self._catching_up.run(
                lambda run: (
                    step_statuses(recipe, run),
                    model_outline(recipe, run),
                    predates_safeguards(Project(recipe, run.cache)),
                ),
                lambda found: self._caught_up(*found),
                partial=show,
            )

    def _caught_up(
        self, statuses: dict[Step, Status], outline: ModelOutline | None, outdated: bool
    ) -> None:
        self.rail.show_statuses(statuses)
        self._refit.setVisible(outdated and self.page.step not in USE)
        before, self._outline = self._outline, outline or self._outline
        # The sentence speaks of the AUC, and the Summary shows the change in its own words.
        if before and outline and before.key != outline.key and self.page.step is not Step.SUMMARY:
            announce(self, change_sentence(before, outline), CHANGE_SECONDS)

    def _stop_catching_up(self) -> None:
        self._catching_up.cancel()
