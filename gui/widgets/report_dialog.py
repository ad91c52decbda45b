"""A report in a dialog, to read before going on."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from gui.render.report import ReportView
from gui.widgets.basic import label
from gui.widgets.dialogs import Dialog
from scoring.core.messages import Message
from scoring.reports.blocks import Report


class ReportDialog(Dialog):
    """A report under its headline. The main button closes it, and does what comes next."""

    def __init__(
        self, parent: QWidget, report: Report, confirm: Message, onward: Callable[[], object]
    ) -> None:
        super().__init__(parent.window(), report.title, confirm)
        self._onward, view = onward, ReportView(grows_dialog=True)
        self.body.addWidget(label(report.headline or "", "headline"))
        self.body.addWidget(view, 1)
        view.show_report(report)
        self.resize(min(parent.window().width() - 120, 860), 0)

    def accept(self) -> None:
        super().accept()
        self._onward()
