"""The Summary page: the short road from the target to a published model."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QLineEdit, QRadioButton, QWidget

from gui.confirming import TITLE, QuestionList, confirm_cutoff
from gui.language import literal, localiser, tr
from gui.pages.page import Page
from gui.pages.target_cautions import CautionList, add_true_bad_rate
from gui.publishing import publish
from gui.render.report import block_widget
from gui.session import Session
from gui.widgets.basic import STRETCH, button, clear, column, label, panel, row, scrolling
from gui.widgets.form import Form
from scoring.card.policy import Cutoff
from scoring.core.messages import Message, msg
from scoring.project.questions import with_answers
from scoring.project.recipe import Recipe
from scoring.project.stages import Run, Step
from scoring.reports.cutoff.menu import CutoffMenu
from scoring.reports.summary import Summary, summary
from scoring.reports.variables.questions import KNOWN_THEN


class SummaryPage(Page[Summary]):
    """Asks only what a person must answer, and answers nothing for them."""

    step = Step.SUMMARY

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: Summary | None = None
        self.onward.setText(literal(msg("Go step by step")))
        self.onward.setProperty("look", "")
        self._notes, self._cautions = column(spacing=4), CautionList(session)
        self._basis, self._to_do = label(), label("", "heading")
        self._questions = QuestionList(plain=True)
        self._questions.answered.connect(lambda name, known: self._answer({name: known}))
        self._all_known = button(msg("Yes to all"), self._confirm_all)
        self._cutoffs = _CutoffList(self._choose)
        self._rate = Form(lambda: session.recipe, session.edit)
        add_true_bad_rate(self._rate)
        self._name, self._named = QLineEdit(), ""
        self._name.setAccessibleName(tr(msg("Name")))
        self._name.setFixedWidth(210)
        self._publish = button(
            msg("Publish"),
            lambda: publish(session, self, briefed_as=self._name.text()),
            primary=True,
        )
        self._publish.setEnabled(False)

        verdict = row(self._notes, column(self._link(msg("See the checks"), Step.VALIDATION), None))
        verdict.setStretch(0, 1)
        rests_on = column(
            self._heading(msg("What it rests on"), msg("See the points"), Step.SCORECARD),
            self._basis,
            label(KNOWN_THEN, "heading"),
            self._questions,
            row(self._link(msg("See every column"), Step.VARIABLES), STRETCH, self._all_known),
            STRETCH,
            margin=10,
        )
        whom = column(
            self._heading(msg("How many to approve"), msg("See it in money"), Step.CUTOFF),
            self._cutoffs,
            self._rate,
            STRETCH,
            margin=10,
        )
        cards = row()
        for card in (rests_on, whom):
            cards.addWidget(panel(card, "card"), 1)
        whole = column(verdict, self._cautions, cards, STRETCH, spacing=6)
        whole.setContentsMargins(0, 0, 4, 0)
        foot = row(self._to_do, label(msg("Name"), wrap=False), self._name, self._publish)
        foot.setStretch(0, 1)
        self.results.addWidget(scrolling(panel(whole)), 1)
        self.results.addLayout(foot)

    def job(self, recipe: Recipe) -> Callable[[Run], Summary]:
        return partial(summary, recipe)

    def present(self, result: Summary) -> None:
        self.shown = result
        self.say(result.headline)
        clear(self._notes)
        for note in result.notes:
            self._notes.addWidget(block_widget(note))
        self._cautions.show_cautions(result.usability.cautions)
        self._rate.refresh()
        # While it is an open question, it stands at the top.
        self._rate.setVisible(result.usability.cautions.oversampled is None)
        self._basis.setText(tr(result.basis))
        self._questions.show_questions(result.questions, result.confirmed)
        self._all_known.setEnabled(bool(self._routine()))
        self._cutoffs.show_menu(result.menu, result.cutoff)
        if self._named != self.session.recipe.name:
            self._named = self.session.recipe.name
            self._name.setText(self._named)
            self._name.setCursorPosition(0)
        self._to_do.setText(tr(result.to_do))
        self._publish.setEnabled(not result.unanswered)

    def _link(self, text: Message, step: Step) -> QWidget:
        made = button(text, lambda: self.session.go_to(step))
        made.setProperty("look", "link")
        made.setCursor(Qt.CursorShape.PointingHandCursor)
        return made

    def _heading(self, title: Message, more: Message, step: Step) -> QWidget:
        return panel(row(label(title, "headline", wrap=False), STRETCH, self._link(more, step)))

    def _routine(self) -> list[str]:
        """The variables on show that one "yes" may confirm together."""
        questions = self.shown.questions if self.shown else ()
        confirmed = self.session.recipe.confirmed
        return [each.name for each in questions if not each.grave and each.name not in confirmed]

    def _confirm_all(self) -> None:
        # One that was just refused may still be on show, until the model is fitted again.
        forced = self.session.recipe.selection.forced
        self._answer({name: True for name in self._routine() if forced.get(name, True)})

    def _answer(self, answers: dict[str, bool]) -> None:
        self.session.edit(with_answers(self.session.recipe, answers), TITLE)

    def _choose(self, cutoff: Cutoff, objection: Message | None) -> None:
        if self.shown:
            # Its line is marked only once the cut-off is in force.
            self._cutoffs.mark(self.shown.cutoff)
            confirm_cutoff(self.session, self, self.shown.model, cutoff, objection)


class _CutoffList(QWidget):
    """A line for each cut-off of a menu. None is marked until a person chooses."""

    def __init__(self, choose: Callable[[Cutoff, Message | None], object]) -> None:
        super().__init__()
        self._menu: CutoffMenu | None = None
        self._choose, self._group = choose, QButtonGroup(self, exclusive=False)
        self._lead, self._grid, self._caption = label(), QGridLayout(), label("", "muted")
        self._grid.setVerticalSpacing(4)
        self._group.idClicked.connect(self._pick)
        self.setLayout(column(self._lead, self._grid, self._caption))

    def show_menu(self, menu: CutoffMenu, in_force: Cutoff | None) -> None:
        # Lines that have not changed stay, and keep the keyboard's focus.
        if self._menu is None or self._menu.table != menu.table:
            self._draw(menu)
        self._menu = menu
        self._lead.setText(tr(menu.lead))
        self._caption.setText(tr(menu.table.caption or ""))
        self.mark(in_force)

    def mark(self, in_force: Cutoff | None) -> None:
        for line, cutoff in enumerate(self._menu.cutoffs if self._menu else ()):
            self._group.button(line).setChecked(cutoff == in_force)

    def _pick(self, line: int) -> None:
        if self._menu:
            self._choose(self._menu.cutoffs[line], self._menu.objections[line])

    def _draw(self, menu: CutoffMenu) -> None:
        for old in self._group.buttons():
            self._group.removeButton(old)
        clear(self._grid)
        titles, *lines = menu.table.lines(localiser())
        for place, title in enumerate(titles):
            heading = label(title, "muted")
            side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
            heading.setAlignment(side | Qt.AlignmentFlag.AlignBottom)
            self._grid.addWidget(heading, 0, place)
        for line, cells in enumerate(lines):
            radio = QRadioButton(cells[0])
            radio.setAutoExclusive(False)
            spoken = (f"{title}: {cell}." for title, cell in zip(titles, cells, strict=True))
            radio.setAccessibleName(" ".join(spoken))
            self._group.addButton(radio, line)
            self._grid.addWidget(radio, line + 1, 0)
            for place, cell in enumerate(cells[1:], 1):
                figure = label(cell, wrap=False)
                self._grid.addWidget(figure, line + 1, place, Qt.AlignmentFlag.AlignRight)


PAGE = SummaryPage
