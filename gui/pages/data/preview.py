"""A dialog that shows what a change to the data would do before it is made."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from gui.render.report import ReportView
from gui.session import LatestJob, Session
from gui.widgets.basic import STRETCH, column, panel, row
from gui.widgets.dialogs import Dialog
from gui.widgets.fitted_area import growing_area
from gui.widgets.form import Form, When
from gui.widgets.notice import Notice
from gui.widgets.veil import Veiled
from scoring.core.errors import UserError
from scoring.core.messages import Message, Text
from scoring.data.plan import DataPlan
from scoring.project.file_labels import with_data
from scoring.project.stages import Run
from scoring.reports.blocks import Note, Report

FORM_WIDTH = 270


class PreviewDialog(Dialog):
    """A dialog that previews a change to the data.

    Options left, their effect right. It can be accepted only as it was last previewed.
    """

    def __init__(
        self, session: Session, parent: QWidget, title: Message, confirm: Message, draft: Any = None
    ) -> None:
        super().__init__(parent.window(), title, confirm)
        self.session, self.draft, self._title = session, draft, title
        self._plan: DataPlan | None = None
        self._offered = False
        self._latest = LatestJob(session, self)
        self.form = Form(lambda: self.draft, lambda changed, _: self.change(changed))
        self.view, self.problem = ReportView(grows_dialog=True), Notice()
        self._veiled = Veiled(column(self.view))
        self._side = growing_area(panel(column(self.form, STRETCH, margin=2)))
        self._side.setFixedWidth(FORM_WIDTH)
        results = column(self.problem, self._veiled)
        results.setStretch(1, 1)
        self.body.addLayout(row(self._side, results, spacing=12))
        self.resize(min(parent.window().width() - 120, 1000), 0)

    def propose(self, draft: Any, run: Run) -> tuple[DataPlan, Report]:
        """The changed plan, and the report that previews it.

        Runs on a worker. An unfinished result that it offers is shown even if it then fails.
        """
        raise NotImplementedError

    def open(self) -> None:
        self._side.setVisible(self.form.lines.count() > 0)
        super().open()
        self.change(self.draft)

    def change(self, draft: Any) -> None:
        self.draft, self._plan, self._offered = draft, None, False
        self.form.refresh()
        self.confirm.setEnabled(False)
        self._veiled.set_stale(True)
        self._latest.run(
            lambda run: self.propose(draft, run),
            self._succeed,
            failed=self._fail,
            partial=self._show,
        )

    def typed(
        self, name: Text, path: str, *, tip: Text | None = None, when: When = None
    ) -> QLineEdit:
        """A line of text that the preview follows key by key."""
        box = self.form.text(name, path, tip=tip, when=when)

        def follow() -> None:
            cursor = box.cursorPosition()
            box.editingFinished.emit()
            box.setCursorPosition(cursor)

        box.textEdited.connect(follow)
        return box

    def accept(self) -> None:
        if self._plan is not None:
            self.session.edit(with_data(self.session.recipe, self._plan), self._title)
            super().accept()

    def done(self, result: int) -> None:
        self._latest.cancel()
        super().done(result)

    def _show(self, report: Report) -> None:
        headline = (Note(report.headline),) if report.headline else ()
        self.view.show_report(Report(report.title, None, (*headline, *report.blocks)))
        self._veiled.set_stale(False)
        self._offered = True

    def _succeed(self, result: tuple[DataPlan, Report]) -> None:
        self._plan, report = result
        self._show(report)
        self.problem.say(None)
        self.confirm.setEnabled(True)

    def _fail(self, error: UserError) -> None:
        if not self._offered:
            self._show(Report(""))
        self.problem.say(error.message)


class FixedPreview(PreviewDialog):
    """The preview of a change that has no options."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        title: Message,
        confirm: Message,
        proposal: Callable[[Run], tuple[DataPlan, Report]],
    ) -> None:
        super().__init__(session, parent, title, confirm)
        self._proposal = proposal

    def propose(self, draft: Any, run: Run) -> tuple[DataPlan, Report]:
        return self._proposal(run)
