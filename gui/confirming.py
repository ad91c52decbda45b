"""What a person confirms before a model is published: its variables, and its cut-off."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QWidget

from gui.language import rich, tr
from gui.session import Session
from gui.widgets.basic import STRETCH, clear, column, label, name_label, panel
from gui.widgets.dialogs import Dialog, ask
from gui.widgets.fitted_area import fitted_area
from scoring.card.model import ScoringModel
from scoring.card.policy import Cutoff
from scoring.core.messages import ColumnName, Message, joined, msg
from scoring.project.cutoff import confirmed_for
from scoring.reports.variables.questions import why_asked, worth_in_words
from scoring.selection.questions import VariableQuestion

TITLE = msg("Confirm the variables")
NO, YES = range(2)


def confirm_cutoff(
    session: Session,
    parent: QWidget,
    model: ScoringModel,
    cutoff: Cutoff,
    objection: Message | None,
    then: Callable[[], object] = lambda: None,
) -> None:
    """For the scores on screen: should newer ones be on their way, it will not apply to them."""

    def confirm() -> None:
        session.edit(confirmed_for(session.recipe, model, cutoff), msg("Confirm this cut-off"))
        then()

    if objection:
        ask(parent, objection, {msg("Confirm it anyway"): confirm}, safest=msg("Choose another"))
    else:
        confirm()


class QuestionList(QWidget):
    """A yes and a no for each variable. With `plain`, its worth is in words and not in AUC."""

    answered = Signal(str, bool)

    def __init__(self, *, plain: bool = False) -> None:
        super().__init__()
        self._plain = plain
        self._questions: Sequence[VariableQuestion] = ()
        self._groups: dict[str, QButtonGroup] = {}
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(10)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(0, 1)
        self.setLayout(column(self._grid))

    @property
    def answers(self) -> dict[str, bool]:
        given = {name: group.checkedId() for name, group in self._groups.items()}
        return {name: answer == YES for name, answer in given.items() if answer >= 0}

    def show_questions(self, questions: Sequence[VariableQuestion], known: Collection[str]) -> None:
        """Those that are `known` say yes, and the others have no answer."""
        if questions != self._questions:
            self._draw(questions)
        for name, group in self._groups.items():
            group.setExclusive(False)
            group.button(NO).setChecked(False)
            group.button(YES).setChecked(name in known)
            group.setExclusive(True)

    def _draw(self, questions: Sequence[VariableQuestion]) -> None:
        clear(self._grid)
        for group in self._groups.values():
            group.deleteLater()
        self._questions, self._groups = questions, {}
        worth = label(msg("It counts") if self._plain else msg("Worth in AUC"), "muted", wrap=False)
        if not self._plain:
            tip = msg("The AUC lost if everyone got this variable's average points.")
            worth.setToolTip(rich(tip))
        self._grid.addWidget(
            label(msg("Column") if self._plain else msg("Variable"), "muted"), 0, 0
        )
        self._grid.addWidget(worth, 0, 1, Qt.AlignmentFlag.AlignRight)
        for position, question in enumerate(questions):
            self._add(1 + 2 * position, question)

    def _add(self, line: int, question: VariableQuestion) -> None:
        name = tr(ColumnName(question.name))
        self._grid.addWidget(name_label(name, "heading" if question.doubts else ""), line, 0)
        if question.doubts:
            why = why_asked(question)
            if question.grave and self._plain:
                why = joined(why, msg("“Yes to all” does not answer this one."))
            self._grid.addWidget(label(why), line + 1, 0, 1, 4)
        in_auc = Message("{worth:.3f}", {"worth": max(question.worth, 0.0)})
        worth = label(worth_in_words(question) if self._plain else in_auc, wrap=False)
        self._grid.addWidget(worth, line, 1, Qt.AlignmentFlag.AlignRight)
        group = self._groups[question.name] = QButtonGroup(self)
        for place, (answer, word) in enumerate(((YES, msg("Yes")), (NO, msg("No"))), 2):
            radio = QRadioButton(tr(word))
            radio.setAccessibleName(f"{name}: {tr(word)}")
            group.addButton(radio, answer)
            self._grid.addWidget(radio, line, place)
        group.idClicked.connect(lambda answer: self.answered.emit(question.name, answer == YES))


class ConfirmationDialog(Dialog):
    """A yes or a no for each variable. One that raises a doubt has no answer to begin with."""

    def __init__(
        self,
        window: QWidget,
        questions: Sequence[VariableQuestion],
        answered: Callable[[dict[str, bool]], object],
    ) -> None:
        super().__init__(window, TITLE, msg("Confirm"))
        self._answered, self._asked, self._list = answered, len(questions), QuestionList()
        self._list.show_questions(questions, [each.name for each in questions if not each.doubts])
        self._list.answered.connect(self._enable)
        lead = msg(
            "Was each variable known when the client applied, and may you use it? One that was "
            "recorded later makes a model look better than it will be. A “No” takes it out, and "
            "the model is fitted again."
        )
        self.body.addWidget(label(lead))
        self.body.addWidget(fitted_area(panel(column(self._list, STRETCH, margin=10), "card")), 1)
        self.setMinimumWidth(780)
        self._enable()

    def accept(self) -> None:
        answers = self._list.answers
        super().accept()
        self._answered(answers)

    def _enable(self) -> None:
        self.confirm.setEnabled(len(self._list.answers) == self._asked)
