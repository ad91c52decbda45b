"""What every page is: a title, its meaning in one sentence, options left and results right."""

from collections.abc import Callable
from typing import ClassVar, Generic, Self, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from gui.language import literal, tr
from gui.session import LatestJob, Session
from gui.steps import STEPS, step_after
from gui.widgets.basic import (
    STRETCH,
    button,
    column,
    label,
    panel,
    row,
    scrolling,
    set_look,
    tool_button,
)
from gui.widgets.form import Form
from gui.widgets.notice import Notice
from gui.widgets.veil import Veiled
from scoring.core.errors import UserError
from scoring.core.messages import Text, msg
from scoring.project.recipe import Recipe
from scoring.project.stages import Incomplete, Run, Step

T = TypeVar("T")

OPTIONS_WIDTH = 246


class Page(QWidget, Generic[T]):
    """The page of one step.

    A subclass fills `options` and `results`, and writes `job` and `present`.

    While the page is on screen, each change of the recipe runs `job` again on a worker. Until
    its result is presented the old one is dimmed, and cannot be copied or exported.
    """

    step: ClassVar[Step]
    refreshed = Signal()
    reviewed = Signal()
    """The user decided something here, or pressed Continue."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.headline = label("", "headline")
        self.headline.setContentsMargins(0, 0, 0, 4)
        self.options = Form(lambda: session.recipe, session.edit)
        self.results = column()
        self.veiled = Veiled(self.results)
        self._latest = LatestJob(session, self)
        self._presented = False
        self._wanted: Step | None = self.step

        self._banner = Notice()
        self._banner_button = button("", self._mend, primary=True)
        self._banner.line.addWidget(self._banner_button)
        self._empty_words = label("", "headline")
        self._empty_words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty_button = button("", self._mend, primary=True)
        empty = column(
            STRETCH, self._empty_words, row(STRETCH, self._empty_button, STRETCH), STRETCH
        )
        empty.setSpacing(14)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.veiled)
        self._stack.addWidget(panel(empty))

        side = column(self.options, STRETCH)
        side.setContentsMargins(0, 0, 6, 0)
        self._side = scrolling(panel(side))
        self._side.setFixedWidth(OPTIONS_WIDTH)
        self._folder = tool_button("dock-left", msg("Hide or show the options"), self._show_side)
        self._folder.setCheckable(True)
        self._has_options = False
        self.top = row(label(STEPS[self.step].title, "title", wrap=False), self._folder, STRETCH)
        if step_after(self.step):
            self.onward = button(msg("Continue"), self.go_on, primary=True)
            self.top.addWidget(self.onward)
        body = row(self._side, self._stack)
        layout = column(column(self.top, self.headline, spacing=2), self._banner, body)
        layout.setContentsMargins(16, 8, 12, 8)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        session.changed.connect(self.refresh)
        session.decided.connect(self._note_decision)
        # Later, so that a subclass has shown and hidden its own buttons.
        self.refreshed.connect(lambda: QTimer.singleShot(0, self, self._keep_one_blue_button))

    def job(self, recipe: Recipe) -> Callable[[Run], T]:
        """The work that computes the page's result.

        Read what is needed from the widgets here: the function returned runs on a worker.
        """
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def start(self) -> None:
        """What the button of an empty page does, when this step is the one left to do."""

    def go_on(self) -> None:
        """What Continue does. A page with something left to confirm asks for that first."""
        if following := step_after(self.step):
            self.reviewed.emit()
            self.session.go_to(following)

    def take_over(self, earlier: Self) -> None:
        """Carry on with what the user gave this page before a change of language or theme.

        That is whatever the recipe does not hold.
        """

    def say(self, headline: Text | None) -> None:
        self.headline.setText(tr(headline or ""))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self.options.refresh()
        self.veiled.set_stale(True)
        self._latest.run(
            self.job(self.session.recipe), self._succeed, failed=self._fail, ended=self._end
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._offer_options(True)
            self.refresh()
            self.veiled.dim()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._latest.cancel()

    def _note_decision(self) -> None:
        if self.isVisible():
            self.reviewed.emit()

    def _offer_options(self, wanted: bool) -> None:
        self._has_options = wanted and self.options.lines.count() > 0
        self._folder.setVisible(self._has_options)
        self._show_side()

    def _show_side(self) -> None:
        self._side.setVisible(self._has_options and not self._folder.isChecked())
        self._keep_one_blue_button()

    def _keep_one_blue_button(self) -> None:
        """Of the main buttons in sight, what mends the page comes first, and Continue last."""
        mains = [
            each
            for each in self.findChildren(QPushButton)
            if each.property("look") in ("primary", "waiting") and each.window() is self.window()
        ]
        mending = (self._banner_button, self._empty_button)
        mains.sort(key=lambda each: (each not in mending, self.top.indexOf(each) >= 0))
        # With none enabled, the first is blue from the moment that it can be pressed.
        shown = [each for each in mains if each.isVisibleTo(self)]
        blue = min(shown, key=lambda each: not each.isEnabled(), default=None)
        for each in mains:
            set_look(each, "primary" if each is blue else "waiting")

    def _succeed(self, result: T) -> None:
        self._banner.say(None)
        self._stack.setCurrentIndex(0)
        self._offer_options(True)
        self.veiled.set_stale(False)
        self._presented = True
        self.present(result)
        self.refreshed.emit()

    def _fail(self, error: UserError) -> None:
        self._wanted = error.step if isinstance(error, Incomplete) else self.step
        action = STEPS[self._wanted].action if isinstance(error, Incomplete) else None
        self._explain(error.message, action)
        self.refreshed.emit()

    def _end(self) -> None:
        """Cancel, or a fault, may have left the page without its result."""
        waiting = self._latest.job in self.session.workers.jobs
        explained = self._latest.job and isinstance(self._latest.job.error, UserError)
        if self.isVisible() and self.veiled.stale and not waiting and not explained:
            self._wanted = None
            self._explain(msg("This page is out of date."), msg("Bring it up to date"))

    def _explain(self, problem: Text, action: Text | None) -> None:
        nothing_yet = action is not None and self._wanted in (Step.DATA, Step.TARGET, Step.MONITOR)
        keep = self._presented and not nothing_yet
        self.say(None)
        self.veiled.dim()
        self._banner.say(problem if keep else None)
        self._empty_words.setText(tr(problem))
        self._stack.setCurrentIndex(0 if keep else 1)
        self._offer_options(not nothing_yet)
        for each in (self._banner_button, self._empty_button):
            each.setText(literal(action or ""))
            each.setVisible(action is not None)

    def _mend(self) -> None:
        if self._wanted is None:
            self.refresh()
        else:
            self.session.go_to(self._wanted, start=True)
