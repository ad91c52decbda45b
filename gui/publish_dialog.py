"""Naming a version, and saving it or putting it in the shared folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QWidget

from gui.exporting import pick_output, write_output
from gui.language import localiser, tr
from gui.session import LatestJob, Session
from gui.status_bar import announce
from gui.widgets.basic import column, label, panel, row
from gui.widgets.dialogs import Dialog
from gui.widgets.form import Form
from gui.widgets.notice import Notice
from scoring.core.messages import Message, msg
from scoring.export.formats import ExportFormat
from scoring.project.comparing import (
    with_published,
)
from scoring.project.network.releases import series
from scoring.project.publish import as_version
from scoring.project.published import Published
from scoring.project.versions import proposed_version, release, save_version
from scoring.reports.blocks import Note
from scoring.reports.network import edition_name, effect_on_others


def save_as_file(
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


class PublishDialog(Dialog):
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
        self._refusal = Notice()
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
        self._proposing, self._first_version = LatestJob(session, self), version
        self._name.textChanged.connect(self._follow_name)
        self._day.dateChanged.connect(self._say_what_follows)
        if not advised:
            anyway = self.form.check(msg("Publish it anyway, against this advice"), "regardless")
            anyway.toggled.connect(self.confirm.setEnabled)
            self.confirm.setEnabled(False)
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
        self.setMinimumWidth(640)
        self._say_what_follows()

    def accept(self) -> None:
        self._version.interpretText()
        published = as_version(self._model, self._name.text(), int(self._version.value()))
        if self.form.value.to_branches:
            self._release(published)
        else:
            save_as_file(self._session, self, published, super().accept)

    @property
    def _chosen_day(self) -> date:
        return date(self._day.date().year(), self._day.date().month(), self._day.date().day())

    def _follow_name(self, name: str) -> None:
        """Each name counts its own versions."""
        # Or the form would put the old name back when the version changes.
        self._name.editingFinished.emit()
        renamed = as_version(self._model, name, 1)
        if series(renamed) == series(self._model):
            renamed = replace(renamed, version=self._first_version)

        self._refusal.say(None)
        self._say_what_follows()
        self._proposing.run(
            lambda _: proposed_version(renamed), self._version.setValue, failed=lambda _: None
        )

    def _say_what_follows(self) -> None:
        named = as_version(self._model, self._name.text(), 1)
        self._beside.say(effect_on_others(named, self._session.folder.versions, self._chosen_day))

    def _release(self, published: Published) -> None:
        day = self._chosen_day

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
