"""A remark or a warning that stands inline, beside its cause."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QLayout

from gui.language import tr
from gui.theme import icon, palette
from gui.widgets.basic import column, label, row
from scoring.core.messages import Text
from scoring.reports.blocks import Level

SYMBOLS = {
    Level.INFO: "information-outline",
    Level.GOOD: "check-circle-outline",
    Level.WARNING: "alert-outline",
}


class Notice(QFrame):
    """An inline message, hidden while it has nothing to say."""

    def __init__(self, text: Text | None = None, level: Level = Level.WARNING) -> None:
        super().__init__()
        self.setProperty("look", level.value)
        colour = palette().bad_text if level is Level.WARNING else palette().accent
        symbol = QLabel()
        symbol.setPixmap(icon(SYMBOLS[level], colour).pixmap(18))
        self.words = label(text or "")
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._body = column(self.words, spacing=4)
        self.line = row(symbol, self._body, margin=7)
        self.line.setStretch(1, 1)
        self.setLayout(self.line)
        if text is None:
            self.hide()

    def add_below(self, controls: QLayout) -> None:
        """For controls so wide that they would leave the words no room beside them."""
        self._body.addLayout(controls)

    def say(self, text: Text | None) -> None:
        self.words.setText(tr(text or ""))
        self.setVisible(text is not None)
