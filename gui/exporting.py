"""Exporting a model, and saving any report as a document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from gui.language import localiser, tr
from gui.session import Session
from gui.status_bar import announce_exported
from gui.widgets.dialogs import Dialog, filters_for, pick_to_save, show_error
from gui.widgets.form import Form
from scoring.core.errors import UserError
from scoring.core.files import refuse_to_overwrite
from scoring.core.localiser import Localiser
from scoring.core.messages import Message, msg
from scoring.core.progress import Cancelled, Progress
from scoring.export.formats import REPORT_FORMATS, ExportFormat
from scoring.export.model_files import SqlTarget, write_model
from scoring.export.sql import SqlDialect
from scoring.project.stages import Run
from scoring.reports.blocks import Report


def export_scorecard(session: Session, parent: QWidget) -> None:
    _export_model(session, parent, ExportFormat.WORKBOOK)


def export_sql(session: Session, parent: QWidget) -> None:
    _SqlDialog(session, parent).open()


def export_pmml(session: Session, parent: QWidget) -> None:
    _export_model(session, parent, ExportFormat.PMML)


def save_report(session: Session, parent: QWidget, report: Report, name: str = "") -> None:
    if path := pick_output(session, parent, name or tr(report.title), REPORT_FORMATS):
        write_report(session, parent, path, report, localiser())


def pick_output(
    session: Session, parent: QWidget, name: str, formats: Sequence[ExportFormat]
) -> Path | None:
    """Ask where to export to. It is never a file that the project was made from, or an input."""
    path = pick_to_save(parent, msg("Export"), name, filters_for(formats))
    try:
        if path:
            refuse_to_overwrite(path, session.inputs)
    except UserError as error:
        show_error(parent, error.message)
        return None
    return path


def write_output(
    session: Session,
    parent: QWidget,
    path: Path,
    write: Callable[[Run], object],
    then: Callable[[], object] = lambda: None,
) -> None:
    """Write a file on a worker, and say that it was saved.

    The job is the window's, so that its failure is told even if the page has gone.
    """
    window = parent.window()

    def finish(_: object) -> None:
        then()
        announce_exported(window, path)

    session.run(window, write, finish, task=msg("Exporting"), precious=True)


def _export_model(
    session: Session, parent: QWidget, kind: ExportFormat, target: SqlTarget | None = None
) -> None:
    source, words, window = session.published or session.recipe, localiser(), parent.window()
    name = session.published.model.name if session.published else session.recipe.name
    if path := pick_output(session, window, tr(msg("{name} scorecard", name=name)), [kind]):
        write_output(
            session,
            window,
            path,
            lambda run: write_model(path, source, run, words, target or SqlTarget()),
        )


def write_report(
    session: Session, parent: QWidget, path: Path, report: Report, words: Localiser
) -> None:
    """Draw a report and save it, in the format that the path names."""
    from gui.render.documents import draw_document

    window = parent.window()
    # Only the GUI thread may draw, so it does, a block at a time, behind a modal dialog.
    waiting = QProgressDialog(tr(msg("Exporting")), tr(msg("Cancel")), 0, 1001, window)
    waiting.setWindowTitle("Baremo")
    waiting.setWindowModality(Qt.WindowModality.WindowModal)
    waiting.setMinimumDuration(0)

    def advance(done: float, task: Message | None) -> None:
        waiting.setValue(int(1000 * done))
        QApplication.processEvents()
        if waiting.wasCanceled():
            raise Cancelled

    try:
        write = draw_document(path, report, words, Progress(advance))
    except Cancelled:
        return
    finally:
        waiting.hide()
        waiting.deleteLater()
    write_output(session, window, path, lambda run: write(run.progress))


class _SqlDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent.window(), msg("SQL query"), msg("Export"))
        self._session, self._window = session, parent.window()
        self.form = Form.holding(SqlTarget())
        self.form.choice(msg("Database"), "dialect", [(each, each.product) for each in SqlDialect])
        self._table = self.form.text(msg("Table that holds the applicants"), "table")
        self.form.refresh()
        self.body.addWidget(self.form)

    def accept(self) -> None:
        target = replace(self.form.value, table=self._table.text().strip() or SqlTarget().table)
        super().accept()
        _export_model(self._session, self._window, ExportFormat.SQL, target)
