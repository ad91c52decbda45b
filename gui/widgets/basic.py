"""Labels, buttons and boxes, made the same way everywhere."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from gui.language import literal, rich, tr
from gui.theme import icon, palette
from scoring.core.messages import Text

STRETCH = None
"""Among the items of a row or a column: room that grows."""


def label(text: Text = "", look: str = "", *, wrap: bool = True) -> QLabel:
    """Plain text, whatever it holds. The looks are in `resources/style.qss`."""
    made = QLabel(tr(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


def name_label(name: Text, look: str = "") -> QLabel:
    """A label that also wraps after an underscore: a column's name may have no space."""
    return label(tr(name).replace("_", "_\N{ZERO WIDTH SPACE}"), look)


def button(
    text: Text, action: Callable[[], object], *, primary: bool = False, symbol: str = ""
) -> QPushButton:
    # Without `autoDefault`, Enter on Cancel would press the main button of its dialog.
    made = QPushButton(literal(text), autoDefault=True)
    made.setProperty("look", "primary" if primary else "")
    if symbol:
        made.setProperty("symbol", symbol)
        made.setIcon(icon(symbol, palette().on_accent if primary else None))
    made.clicked.connect(lambda: action())
    return made


def set_look(made: QPushButton, look: str) -> None:
    """Change the look of a button that may already be on screen."""
    if made.property("look") != look:
        made.setProperty("look", look)
        made.style().polish(made)
        if symbol := made.property("symbol"):
            made.setIcon(icon(symbol, palette().on_accent if look == "primary" else None))


def tool_button(symbol: str, name: Text, action: Callable[[], object]) -> QToolButton:
    """An icon alone. Its name is its tooltip, and what a screen reader says."""
    made = _ToolButton()
    made.setIcon(icon(symbol, palette().muted))
    made.setToolTip(rich(name))
    made.setAccessibleName(tr(name))
    made.clicked.connect(lambda: action())
    return made


def row(*items: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margin)


def column(*items: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margin)


def panel(layout: QLayout, look: str = "") -> QFrame:
    """A widget around a layout. With the look "card" it has a surface and a border."""
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """An area that scrolls its content down, never sideways."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class _ToolButton(QToolButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def _box(
    direction: QBoxLayout.Direction,
    items: tuple[QWidget | QLayout | None, ...],
    spacing: int,
    margin: int,
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box
