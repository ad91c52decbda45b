"""A file, a derived variable or a filter, as a line of the Data page's list."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel, QWidget

from gui.language import rich, tr
from gui.widgets.basic import column, name_label, panel, row, tool_button
from scoring.core.messages import Message, Text, msg

Action = tuple[str, Message, Callable[[], object]]
"""An icon, its name and what it does."""


def editing(name: Text, edit: Callable[[], object]) -> Action:
    return "pencil-outline", msg("Edit “{name}”", name=name), edit


def entry(title: Text, detail: Text, *actions: Action) -> QWidget:
    line = row(column(_words(title, ""), _words(detail, "muted"), spacing=0), spacing=0)
    line.setContentsMargins(8, 3, 2, 3)
    line.setStretch(0, 1)
    for action in actions:
        tool = tool_button(*action)
        tool.setStyleSheet("padding: 2px")
        line.addWidget(tool)
    card = panel(line, "card")
    card.setToolTip(f"{rich(title)}<br>{rich(detail)}")
    return card


def _words(text: Text, look: str) -> QLabel:
    made = name_label(" ".join(tr(text).split()), look)
    # One endless word must not widen the list.
    made.setMinimumWidth(1)
    return made
