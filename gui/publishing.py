"""Publishing a model for credit officers, and a recalibrated version of one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QWidget

from gui.confirming import TITLE, ConfirmationDialog
from gui.exporting import pick_output, write_output
from gui.language import localiser, tr
from gui.session import Session
from gui.status_bar import announce
from gui.steps import STEPS
from gui.widgets.basic import column, label, panel, row
from gui.widgets.dialogs import Dialog, ask, show_error
from gui.widgets.form import Form
from gui.widgets.notice import Notice
from scoring.core.errors import UserError
from scoring.core.messages import Message, msg
from scoring.export.formats import ExportFormat
from scoring.project.comparing import (
    VersionComparison,
    compare_in_project,
    predecessor,
    with_published,
)
from scoring.project.monitor import Monitoring
from scoring.project.publish import as_version, publication
from scoring.project.published import Published
from scoring.project.questions import unconfirmed_variables, with_answers
from scoring.project.stages import Incomplete, Run
from scoring.project.validation.usability import usability
from scoring.project.versions import proposed_version, recalibrated_version, release, save_version
from scoring.reports.blocks import Note
from scoring.reports.monitor import recalibration_cautions, recalibration_remarks
from scoring.reports.network import edition_name, stay_in_force
from scoring.reports.validation.findings import answer_note
from scoring.reports.versions import comparison_report


def publish(session: Session, parent: QWidget, *, briefed_as: str | None = None) -> None:
    """Ask whatever is still open, and publish the project's model.

    `briefed_as` is its name, from a page that already shows the findings. The first version of a
    usable model then has nothing left to ask but where to save it.
    """
    recipe, window = session.recipe, parent.window()
    shared = session.folder.lender.folder is not None
    lead = msg(
        "Publishing freezes the model and its cut-off in a small file with no client rows. "
        "Whoever opens it can score applicants and monitor the model, and can change nothing."
    )

    def prepare(run: Run) -> Callable[[], object]:
        model = publication(recipe, run, name=briefed_as)
        if questions := unconfirmed_variables(recipe, run):
            return lambda: ConfirmationDialog(window, questions, record).open()
        usable, version = usability(recipe, run), proposed_version(model)
        answer = answer_note(usable, 2, plain=briefed_as is not None)

        def dialog() -> Dialog:
            return _PublishDialog(session, window, lead, model, version, answer, usable.allows_use)

        if old := predecessor(recipe, model):
            found = compare_in_project(old, replace(model, version=version), recipe, run)
            compared = _compared_first(window, found, dialog)
            return lambda: compared().open()
        if briefed_as is None or shared or version > 1 or not usable.allows_use:
            return lambda: dialog().open()
        return lambda: _save(session, window, model)

    def record(answers: dict[str, bool]) -> None:
        """A no changes the model, whose cut-off and new variables then need confirming."""
        session.edit(with_answers(session.recipe, answers), TITLE)
        publish(session, window)

    def refuse(error: UserError) -> None:
        if isinstance(error, Incomplete) and (action := STEPS[error.step].action):
            step = error.step
            ask(window, error.message, {action: lambda: session.go_to(step)})
        else:
            show_error(window, error.message)

    session.run(window, prepare, lambda go_on: go_on(), failed=refuse)


def publish_recalibrated(session: Session, parent: QWidget, found: Monitoring) -> None:
    window, old, points = parent.window(), found.published, found.correction
    lead = msg(
        "The new version moves every total by {points:+.0f} points, so that each score stands for "
        "its true risk again. The model that is open stays as it is.",
        points=points,
    )

    def prepare(_: Run) -> Callable[[], Dialog]:
        new = recalibrated_version(old, points)
        new = replace(new, version=proposed_version(new))
        remarks = (*recalibration_cautions(found), *recalibration_remarks(found))
        moves = VersionComparison(old, new, found.recalibration, remarks)
        return _compared_first(
            window, moves, lambda: _PublishDialog(session, window, lead, new, new.version)
        )

    session.run(window, prepare, lambda dialog: dialog().open())


def _compared_first(
    window: QWidget, comparison: VersionComparison, onward: Callable[[], Dialog]
) -> Callable[[], Dialog]:
    from gui.widgets.report_dialog import ReportDialog

    report = comparison_report(comparison)
    return lambda: ReportDialog(window, report, msg("Continue"), lambda: onward().open())


def _save(
    session: Session,
    parent: QWidget,
    published: Published,
    chosen: Callable[[], object] = lambda: None,
) -> None:
    """Ask where, call `chosen` unless that is cancelled, and write the file."""
    name = msg(
        "{name} v{version:d} - model for officers",
        name=published.model.name,
        version=published.version,
    )
    window = parent.parentWidget() or parent
    if path := pick_output(session, parent, tr(name), [ExportFormat.PUBLISHED]):
        chosen()
        write_output(
            session,
            window,
            path,
            lambda _: save_version(path, published),
            lambda: _keep_in_project(session, published),
        )


def _keep_in_project(session: Session, published: Published) -> None:
    if session.published is None:
        session.edit(with_published(session.recipe, published), msg("Freeze this model"))


@dataclass(frozen=True)
class _Edition:
    name: str
    version: int
    to_branches: bool
    regardless: bool = False


class _PublishDialog(Dialog):
    def __init__(
        self,
        session: Session,
        window: QWidget,
        lead: Message,
        model: Published,
        version: int,
        answer: Note | None = None,
        advised: bool = True,
    ) -> None:
        super().__init__(window, msg("Publish the model"), msg("Publish"))
        self._session, self._window, self._model = session, window, model
        shared = session.folder.lender.folder is not None
        self.form = Form.holding(_Edition(model.model.name, version, shared))
        self._name = self.form.text(msg("Name"), "name")
        self._version = self.form.number(msg("Version"), "version", 1, 9999)
        to_branches = msg("Put it in the shared folder, for the branches")
        self.form.check(to_branches, "to_branches", when=lambda _: shared)
        applies, self._day = msg("Applies from"), QDateEdit(QDate.currentDate())
        self._day.setCalendarPopup(True)
        self._day.setMinimumDate(QDate.currentDate())
        self._day.setDisplayFormat(localiser().date_pattern)
        self._day.setAccessibleName(tr(applies))
        self.form.add(panel(row(label(applies), self._day)), when=lambda each: each.to_branches)
        self._beside = Notice()
        self.form.add(panel(column(self._beside)), when=lambda each: each.to_branches)
        self._name.textChanged.connect(self._name_the_others)
        if not advised:
            anyway = self.form.check(msg("Publish it anyway, against this advice"), "regardless")
            anyway.toggled.connect(self.confirm.setEnabled)
            self.confirm.setEnabled(False)
        self._refusal = Notice()
        self.form.lines.addWidget(self._refusal)
        self.form.refresh()
        fingerprint = msg(
            "The code {fingerprint} is its fingerprint: it identifies this very model on every "
            "explanation and every recorded decision.",
            fingerprint=model.fingerprint,
        )
        notice = Notice(answer.text, answer.level) if answer else Notice()
        for widget in (label(lead), notice, self.form, label(fingerprint, "muted")):
            self.body.addWidget(widget)

    def accept(self) -> None:
        self._version.interpretText()
        published = as_version(self._model, self._name.text(), int(self._version.value()))
        if self.form.value.to_branches:
            self._release(published)
        else:
            _save(self._session, self, published, super().accept)

    def _name_the_others(self, name: str) -> None:
        self._beside.say(
            stay_in_force(as_version(self._model, name, 1), self._session.folder.in_force)
        )

    def _release(self, published: Published) -> None:
        day = date(self._day.date().year(), self._day.date().month(), self._day.date().day())

        def finish(_: None) -> None:
            _keep_in_project(self._session, published)
            said = msg("{edition} applies from {day}.", edition=edition_name(published), day=day)
            announce(self._window, said)
            self._session.folder.start_round()
            Dialog.accept(self)

        self.confirm.setEnabled(False)
        self._session.run(
            self,
            lambda _: release(published, day),
            finish,
            failed=lambda error: self._refusal.say(error.message),
            ended=lambda: self.confirm.setEnabled(True),
            precious=True,
        )
