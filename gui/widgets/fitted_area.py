"""The part of a dialog that may be long, and that scrolls only once the window has no more room."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.widgets.basic import scrolling

MARGIN = 30


def fitted_area(content: QWidget) -> QScrollArea:
    """A scrolling area that keeps its dialog as tall as the content, as that grows and shrinks."""
    area = scrolling(content)
    content.installEventFilter(_Fitter(area, content, shrinks=True))
    return area


def growing_area(content: QWidget) -> QScrollArea:
    """The same, but it never shrinks: for areas side by side, or a preview that follows typing."""
    area = scrolling(content)
    content.installEventFilter(_Fitter(area, content, shrinks=False))
    return area


class _Fitter(QObject):
    def __init__(self, area: QScrollArea, content: QWidget, *, shrinks: bool) -> None:
        super().__init__(area)
        self._area, self._content, self._shrinks = area, content, shrinks
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fit)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self._soon.start()
        return False

    def _fit(self) -> None:
        dialog, content = self._area.window(), self._content
        if dialog.parentWidget() and self._area.isVisible():
            wrapped = content.heightForWidth(self._area.viewport().width())
            needed = wrapped if wrapped > 0 else content.sizeHint().height()
            height = dialog.height() + needed - self._area.viewport().height()
            if self._shrinks or height > dialog.height():
                set_height_within_window(dialog, height)


def set_height_within_window(dialog: QWidget, height: int) -> None:
    """A dialog grows downwards, which would take its buttons off a small screen."""
    window = (dialog.parentWidget() or dialog).window()
    dialog.resize(dialog.width(), min(height, window.height() - MARGIN))
    if (below := dialog.frameGeometry().bottom() - window.frameGeometry().bottom()) > 0:
        dialog.move(dialog.x(), max(window.y(), dialog.y() - below))
