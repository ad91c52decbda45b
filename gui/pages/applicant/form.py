"""The form that a model asks for: a list for each category, and a box for each number or date."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QFrame,
    QGridLayout,
    QLineEdit,
    QWidget,
)

from gui.language import literal, localiser, rich, tr
from gui.widgets.basic import STRETCH, clear, column, label, name_label, panel, row, scrolling
from gui.widgets.form import ChoiceBox
from scoring.card.answers import is_list
from scoring.card.applicant import completed
from scoring.card.dictionary import NO_ENTRY, DictionaryEntry
from scoring.card.model import Input, ScoringModel
from scoring.core.messages import ColumnName, joined, msg
from scoring.project.decisions.entry import Application
from scoring.reports.dictionary import caption, full_entry, guidance, valid_range

WIDTH = 384
IN_ONE_COLUMN = 6
"""A longer form takes two columns, so that a dozen fields need no scrolling on a laptop."""
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
LEGEND = msg("* Required. Click a field to see what it takes.")


class ApplicantForm(QFrame):
    edited = Signal()
    finished = Signal()
    """Enter was pressed at the end of the form."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(WIDTH)
        self._asked: object = None
        self._format = localiser().decimal_mark, localiser().date_pattern
        self._boxes: dict[str, QLineEdit] = {}
        self._earlier: dict[str, str] = {}
        self.name, self._client_id, self._number = self._naming = [
            QLineEdit(placeholderText=tr(each))
            for each in (msg("Client's name"), msg("Client's id"), msg("Application number"))
        ]
        for box in self._naming:
            box.setAccessibleName(box.placeholderText())
            box.setToolTip(rich(box.placeholderText()))
            self._follow(box)
        self.unknown = QCheckBox(literal(msg("The empty fields are unknown")))
        self.unknown.setToolTip(
            rich(msg("Score them as blanks. A blank may cost points, or lead to a review."))
        )
        self.unknown.toggled.connect(self.edited)
        self.unknown.installEventFilter(self)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 4, 0)
        self._fields = scrolling(panel(column(self._grid, STRETCH)))
        self.guide = label(LEGEND, "muted")
        self.guide.setAlignment(Qt.AlignmentFlag.AlignTop)
        naming = column(self.name, row(self._client_id, self._number), spacing=4)
        self.setLayout(column(naming, self._fields, self.guide, self.unknown, spacing=6))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The field with the cursor explains itself, for whoever never reaches for the mouse."""
        if watched is self.unknown:
            key = event.key() if isinstance(event, QKeyEvent) else None
            if event.type() is QEvent.Type.KeyPress and key in ENTER:
                self.finished.emit()
        elif event.type() is QEvent.Type.FocusIn and isinstance(watched, QWidget):
            self._fields.ensureWidgetVisible(watched, 0, 24)
            self.guide.setText(f"{watched.accessibleName()}: {watched.accessibleDescription()}")
        return False

    @property
    def typed(self) -> dict[str, str]:
        return {name: box.text() for name, box in self._boxes.items()} or self._earlier

    @property
    def application(self) -> Application:
        return Application(self._number.text(), self._client_id.text(), self.name.text())

    def take_over(self, earlier: "ApplicantForm") -> None:
        """Copy what was typed into an earlier form.

        Under another number format, `1.500` would be another number, so that is typed anew.
        """
        same = earlier._format == self._format
        self.fill(
            earlier.application, earlier.typed if same else {}, same and earlier.unknown.isChecked()
        )

    def ask_for(self, model: ScoringModel) -> None:
        """Show the fields of a model's inputs. What was typed outlasts a change of model."""
        asked = [(each, full_entry(model, each), is_list(model, each)) for each in model.inputs]
        if asked == self._asked:
            return
        typed, self._asked, self._boxes = self.typed, asked, {}
        clear(self._grid)
        self.guide.setText(tr(LEGEND))
        across = 1 if len(asked) <= IN_ONE_COLUMN else 2
        controls: list[QWidget] = [*self._naming]
        for position, (wanted, entry, listed) in enumerate(asked):
            control, box = _list(wanted, entry) if listed else _box(wanted, entry)
            if wanted.words and not listed:
                control, box = _box_with_words(wanted, box)
            name, guide = tr(caption(wanted.name, entry)), joined(*guidance(wanted, entry))
            control.setAccessibleName(tr(ColumnName(wanted.name)))
            control.setAccessibleDescription(tr(guide))
            control.setToolTip(rich(guide))
            control.installEventFilter(self)
            box.setText(typed.get(wanted.name, ""))
            box.setCursorPosition(0)
            self._follow(box)
            self._boxes[wanted.name] = box
            title = name_label(f"{name}\N{NO-BREAK SPACE}*" if entry.required else name)
            title.setToolTip(rich(name))
            # One endless word must not widen the form.
            title.setMinimumWidth(1)
            title.setAlignment(Qt.AlignmentFlag.AlignBottom)
            self._grid.addLayout(column(title, control, spacing=1), *divmod(position, across))
            controls.append(control)
        for pair in pairwise(controls):
            QWidget.setTabOrder(*pair)
        for place in range(2):
            self._grid.setColumnStretch(place, place < across)

    def empty(self) -> None:
        self.fill(Application(), {}, unknown=False)
        self.name.setFocus()

    def fill(self, application: Application, typed: Mapping[str, str], unknown: bool) -> None:
        """Replace all that was typed. The answers wait for their fields, if there are none yet."""
        self._earlier = dict(typed)
        if typed.keys() - self._boxes.keys():
            clear(self._grid)
            self._asked, self._boxes = None, {}
        with QSignalBlocker(self):
            for choices in self.findChildren(QComboBox):
                choices.setCurrentIndex(-1)
            texts = application.name, application.client_id, application.number
            for box, text in zip(self._naming, texts, strict=True):
                box.setText(text)
            for name, box in self._boxes.items():
                box.setText(typed.get(name, ""))
                box.setCursorPosition(0)
            self.unknown.setChecked(unknown)
        self.edited.emit()

    def focus_on(self, wanted: Callable[[str], bool]) -> None:
        """Put the cursor in the first of these inputs."""
        next((box for name, box in self._boxes.items() if wanted(name)), self.name).setFocus()

    def _follow(self, box: QLineEdit) -> None:
        box.textChanged.connect(self.edited)
        box.returnPressed.connect(partial(self._go_on, box))

    def _go_on(self, box: QLineEdit) -> None:
        boxes = [*self._naming, *self._boxes.values()]
        if box is not boxes[-1]:
            boxes[boxes.index(box) + 1].setFocus(Qt.FocusReason.TabFocusReason)
        elif all(self.typed.values()) or self.unknown.isChecked():
            self.finished.emit()
        else:
            self.unknown.setFocus(Qt.FocusReason.TabFocusReason)


def _list(wanted: Input, entry: DictionaryEntry) -> tuple[QWidget, QLineEdit]:
    """It takes typing too, since an applicant may be of a category that the model never saw."""
    ordered = [each for each in entry.order if each in wanted.categories]
    names = [*dict.fromkeys((*ordered, *wanted.categories))]
    names = names or [localiser().value(each.code) for each in entry.codes]
    choices = ChoiceBox([(name, name) for name in names or wanted.words])
    choices.setEditable(True)
    choices.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    choices.setCurrentIndex(-1)
    box, completer = choices.lineEdit(), choices.completer()
    assert box
    assert completer
    # Completing in place would turn a typed "1" into "10" unasked.
    completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    box.setPlaceholderText(tr(msg("Choose")))
    box.editingFinished.connect(
        lambda: box.setText(completed(box.text(), wanted.categories + wanted.words))
    )
    choices.activated.connect(lambda _: box.setCursorPosition(0))
    return choices, box


def _box_with_words(wanted: Input, plain: QLineEdit) -> tuple[QWidget, QLineEdit]:
    """A number is typed, and a word that stands in for one is chosen from the list."""
    choices, box = _list(wanted, NO_ENTRY)
    box.setPlaceholderText(plain.placeholderText())
    return choices, box


def _box(wanted: Input, entry: DictionaryEntry) -> tuple[QWidget, QLineEdit]:
    valid = valid_range(wanted.kind, entry)
    parts = [*([valid] if valid else []), *(each.code for each in entry.codes)]
    if not entry.unit:
        # One of the loans' measures says in what unit a bare number is taken.
        parts += [f"{text} = {localiser().number(n)}" for text, n in wanted.spellings.items() if n][
            :1
        ]
    box = QLineEdit(placeholderText=localiser().value(parts, "semicolons"))
    return box, box
