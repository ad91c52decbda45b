"""Message boxes and file pickers."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from gui.language import literal, tr
from gui.widgets.basic import STRETCH, button, column, row
from gui.widgets.fitted_area import set_height_within_window
from scoring.core.messages import Message, Text, msg
from scoring.core.paths import reachable, usable_name
from scoring.export.formats import ExportFormat

Filters = Mapping[Message, str]
"""The name of a kind of file -> its patterns, such as "*.xlsx *.xls"."""

_last = Path()


def show_error(parent: QWidget | None, text: Text) -> None:
    _box(parent, QMessageBox.Icon.Warning, text).open()


def inform(parent: QWidget, text: Text) -> None:
    _box(parent, QMessageBox.Icon.Information, text).open()


def ask(
    parent: QWidget,
    text: Text,
    answers: Mapping[Message, Callable[[], object]],
    *,
    safest: Message | None = None,
) -> None:
    """Offer the answers and Cancel. The first is the default, unless Cancel is worded as the
    `safest`. Returns at once."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    for answer, action in answers.items():
        offered = box.addButton(literal(answer), QMessageBox.ButtonRole.AcceptRole)
        offered.clicked.connect(lambda _=False, action=action: action())
        if not box.defaultButton():
            box.setDefaultButton(offered)
    cancel = box.addButton(literal(safest or msg("Cancel")), QMessageBox.ButtonRole.RejectRole)
    if safest:
        box.setDefaultButton(cancel)
    box.open()


def work_beside(path: Path) -> Path:
    """Have the next picker open in this file's folder."""
    global _last
    _last = path
    return path


def filters_for(formats: Sequence[ExportFormat]) -> Filters:
    return {each.title: f"*{each.suffix}" for each in formats}


def pick_to_open(parent: QWidget, title: Message, filters: Filters) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(
        parent, tr(title), str(_last.parent), ";;".join(_patterns(filters))
    )
    return reachable(work_beside(Path(name))) if name else None


def pick_folder(parent: QWidget, title: Message) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, tr(title), str(_last.parent))
    return reachable(Path(name)) if name else None


def pick_to_save(parent: QWidget, title: Message, name: str, filters: Filters) -> Path | None:
    """Ask for a path to save to.

    `name` is a suggestion with no extension. The result always has one of the filters'.
    """
    patterns = _patterns(filters)
    suffixes = [pattern.removeprefix("*") for pattern in filters.values()]
    safe = usable_name(name)
    typed, kind = QFileDialog.getSaveFileName(
        parent, tr(title), str(_last.parent / (safe + suffixes[0])), ";;".join(patterns)
    )
    if not typed:
        return None
    if work_beside(Path(typed)).suffix.lower() in suffixes:
        return reachable(Path(typed))
    path = reachable(Path(typed + suffixes[patterns.index(kind) if kind in patterns else 0]))
    # The picker asked about the name as it was typed, which is not the one that will be written.
    if path.exists():
        box = _box(parent, QMessageBox.Icon.Question, msg("Replace “{name}”?", name=path.name))
        box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
        box.setDefaultButton(QMessageBox.StandardButton.No)
        if box.exec() != QMessageBox.StandardButton.Yes:
            return None
    return path


class Dialog(QDialog):
    """Content above Cancel and one main button. Show it with `open()`, and override `accept`."""

    def __init__(self, parent: QWidget, title: Text, confirm: Message | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.body = column()
        self.confirm = button(confirm or msg("OK"), self.accept, primary=True)
        self.cancel = button(msg("Cancel"), self.reject)
        layout = column(self.body, row(STRETCH, self.cancel, self.confirm), margin=16, spacing=14)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        # Only once it is in the dialog does Enter come back to it from another button.
        self.confirm.setDefault(True)

    def event(self, event: QEvent) -> bool:
        """Qt grows a window for its controls, but not for wrapped words that come later."""
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            needed = layout.minimumHeightForWidth(self.width())
            if needed > self.height():
                set_height_within_window(self, needed)
        return handled


def _patterns(filters: Filters) -> list[str]:
    return [f"{tr(name)} ({pattern})" for name, pattern in filters.items()]


def _box(parent: QWidget | None, symbol: QMessageBox.Icon, text: Text) -> QMessageBox:
    box = QMessageBox(symbol, "Baremo", tr(text), parent=parent and parent.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box
