"""Options bound to the fields of a frozen value, so that no page wires up events by hand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPushButton,
    QToolButton,
    QWidget,
)

from gui.language import literal, rich, tr
from gui.theme import icon
from gui.widgets.basic import button, column, label, panel, row
from scoring.core.messages import Text, msg
from scoring.project.recipe import value_at, with_value

W = TypeVar("W", bound=QWidget)
Choices = Sequence[tuple[Any, Text]]
When = Callable[[Any], object] | None


class NumberBox(QDoubleSpinBox):
    """A box for a number. Scrolling the page past it never changes its value."""

    def __init__(self, low: float, high: float, decimals: int = 0) -> None:
        super().__init__()
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    def event(self, event: QEvent) -> bool:
        """Leave Ctrl+Z to the window once a number is entered, so that it undoes that decision."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
            entered = (self.textFromValue(self.value()), self.specialValueText())
            if self.cleanText() in entered and any(map(event.matches, keys)):
                event.ignore()
                return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ChoiceBox(QComboBox):
    """A list of Python values, which a long name does not widen and scrolling does not change."""

    def __init__(self, choices: Choices = ()) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.values: list[Any] = []
        self.offer(choices)

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, choices: Choices) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.values = [value for value, _ in choices]
            self.addItems([tr(name) for _, name in choices])
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 520))

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Form(QWidget):
    """A panel of options, bound to one value.

    Each option names its field by a dotted path in the value that `get` gives.

    A change calls `put` with a changed copy and the option's name. `refresh` shows the value
    again. An option with `when` is shown only while that holds of the value.
    """

    def __init__(self, get: Callable[[], Any], put: Callable[[Any, Text], object]) -> None:
        super().__init__()
        self._get, self._put = get, put
        self._rows: list[tuple[QWidget, When, Callable[[Any], object] | None]] = []
        self.lines = column()
        self.setLayout(self.lines)

    @classmethod
    def holding(cls, value: object) -> Form:
        """A form with a value of its own, for a dialog to read when it is accepted."""
        held = [value]

        def put(changed: object, _: Text) -> None:
            held[0] = changed
            form.refresh()

        form = cls(lambda: held[0], put)
        return form

    @property
    def value(self) -> Any:
        return self._get()

    def refresh(self) -> None:
        whole = self._get()
        for widget, when, show in self._rows:
            shown = when is None or bool(when(whole))
            widget.setVisible(shown)
            if shown and show:
                show(whole)

    def add(
        self, widget: W, *, when: When = None, show: Callable[[Any], object] | None = None
    ) -> W:
        """Add any widget. `show` is called with the whole value at each refresh."""
        self.lines.addWidget(widget)
        self._rows.append((widget, when, show))
        return widget

    def heading(self, text: Text, *, when: When = None) -> None:
        self.add(label(text, "heading"), when=when).setContentsMargins(0, 6, 0, 0)

    def button(
        self, text: Text, action: Callable[[], object], *, when: When = None, **look: Any
    ) -> QPushButton:
        return self.add(button(text, action, **look), when=when)

    def number(
        self,
        name: Text,
        path: str,
        low: float,
        high: float,
        *,
        decimals: int = 0,
        step: float | None = None,
        percent: bool = False,
        unset: Text | None = None,
        tip: Text | None = None,
        when: When = None,
    ) -> NumberBox:
        """Add an option that is a number.

        Limits and step are in the field's units. With `unset`, the lowest value means None.
        """
        unit = 100 if percent else 1
        box = NumberBox(low * unit, high * unit, decimals)
        box.setSingleStep(step * unit if step else 10**-decimals)
        box.setSuffix(" %" if percent else "")
        box.setSpecialValueText(tr(unset or ""))
        box.setFixedWidth(100)

        def read() -> float | None:
            if unset and box.value() == box.minimum():
                return None
            return (
                round(box.value() / unit, decimals + 2) if decimals or percent else int(box.value())
            )

        change = self._bind(
            name,
            path,
            box,
            read,
            lambda v: box.setValue((low if v is None else v) * unit),
            tip,
            when,
        )
        box.valueChanged.connect(change)
        return box

    def choice(
        self,
        name: Text,
        path: str,
        choices: Choices | Callable[[Any], Choices],
        *,
        tip: Text | None = None,
        when: When = None,
    ) -> ChoiceBox:
        """Add a list to choose from. `choices` may be a function of the whole value."""
        box = ChoiceBox(() if callable(choices) else choices)

        def write(value: object) -> None:
            if callable(choices):
                box.offer(choices(self._get()))
            box.choose(value)

        box.currentIndexChanged.connect(
            self._bind(name, path, box, lambda: box.value, write, tip, when)
        )
        return box

    def check(
        self, name: Text, path: str, *, tip: Text | None = None, when: When = None
    ) -> QCheckBox:
        box = QCheckBox()
        box.toggled.connect(self._bind(name, path, box, box.isChecked, box.setChecked, tip, when))
        return box

    def text(
        self, name: Text, path: str, *, tip: Text | None = None, when: When = None
    ) -> QLineEdit:
        box = QLineEdit()

        def write(text: str) -> None:
            if text != box.text():
                box.setText(text)
            if not box.hasFocus():
                box.setCursorPosition(0)

        box.editingFinished.connect(self._bind(name, path, box, box.text, write, tip, when))
        return box

    def folded(self, title: Text | None = None, *, when: When = None) -> Form:
        """A part that opens on a click, for the options that few need."""
        inner = Form(self._get, self._put)
        toggle = QToolButton()
        toggle.setCheckable(True)
        toggle.setText(literal(title or msg("Advanced")))
        toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

        def unfold(opened: bool) -> None:
            toggle.setIcon(icon("chevron-down" if opened else "chevron-right"))
            inner.setVisible(opened)

        self.add(panel(column(toggle, inner)), when=when, show=lambda _: inner.refresh())
        toggle.toggled.connect(unfold)
        unfold(False)
        return inner

    def _bind(
        self,
        name: Text,
        path: str,
        control: QWidget,
        read: Callable[[], object],
        write: Callable[[Any], object],
        tip: Text | None,
        when: When,
    ) -> Callable[..., None]:
        caption = label(name)
        control.setAccessibleName(tr(name))
        control.setObjectName(path)
        if isinstance(control, QCheckBox):
            # A check box's own text cannot wrap, and Spanish is long.
            layout = row(control, caption, spacing=2)
            layout.setStretch(1, 1)
            caption.mousePressEvent = lambda _: control.click()  # type: ignore[method-assign]
        elif isinstance(control, NumberBox):
            layout = row(caption, control)
        else:
            layout = column(caption, control, spacing=3)
        line = panel(layout)
        if tip:
            line.setToolTip(rich(tip))

        def show(whole: object) -> None:
            with QSignalBlocker(control):
                write(value_at(whole, path))

        def change(*_: object) -> None:
            if read() != value_at(self._get(), path):
                self._put(with_value(self._get(), path, read()), name)

        self.add(line, when=when, show=show)
        return change
