"""The strip above the pages: which model is in use, and any news of the shared folder."""

from datetime import date

from PySide6.QtWidgets import QWidget

from gui.language import tr
from gui.session import Session
from gui.steps import USE
from gui.widgets.basic import STRETCH, button, column, label, panel, row, tool_button
from gui.widgets.form import ChoiceBox
from gui.widgets.notice import Notice
from scoring.core.messages import Message, joined, msg
from scoring.project.network.releases import series
from scoring.project.stages import Step
from scoring.reports.blocks import Level
from scoring.reports.network import (
    edition_name,
    folder_trouble,
    not_in_force,
    now_in_force,
    withdrawn,
)


class NetworkBar(QWidget):
    """Hidden while it has nothing to say."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._folder, self._step = session, session.folder, Step.DATA
        self._ruling = {each.edition: each for each in self._folder.in_force}
        self._untold: list[Message] = []
        self._trouble, self._outdated, self._news = Notice(), Notice(), Notice(level=Level.INFO)
        self._take = button(msg("Use the model in force"), session.follow)
        self._outdated.line.addWidget(self._take)
        self._news.line.addWidget(tool_button("close", msg("Close"), self._dismiss))
        self._models = ChoiceBox()
        self._models.setAccessibleName(tr(msg("Model")))
        self._models.setMinimumWidth(320)
        self._models.currentIndexChanged.connect(lambda _: session.use(self._models.value))
        self._choice = panel(row(label(msg("Model"), wrap=False), self._models, STRETCH))
        self._parts = (self._trouble, self._outdated, self._news, self._choice)
        self.setLayout(lines := column(*self._parts, spacing=4))
        lines.setContentsMargins(16, 6, 12, 0)
        self._folder.changed.connect(self._show)
        session.changed.connect(self._show)

    def show_for(self, step: Step) -> None:
        self._step = step
        self._show()

    def _dismiss(self) -> None:
        self._untold = []
        self._show()

    def _note_changes(self) -> None:
        before, now = self._ruling, {each.edition: each for each in self._folder.in_force}
        if now.keys() != before.keys():
            newest = {series(each): each.version for each in now.values()}
            gone = (each for each in before.values() if newest.get(series(each), 0) < each.version)
            come = (each for edition, each in now.items() if edition not in before)
            self._ruling, self._untold = now, [*map(withdrawn, gone), *map(now_in_force, come)]

    def _show(self) -> None:
        session, current = self._session, self._folder.in_force
        self._trouble.say(folder_trouble(self._folder.last) if self._step in USE else None)
        by_hand = None if session.following else session.published
        versions = self._folder.versions
        self._outdated.say(not_in_force(by_hand, versions, date.today()) if by_hand else None)
        self._take.setVisible(bool(current))
        self._note_changes()
        self._news.say(joined(*self._untold) if self._untold and session.following else None)
        self._choice.setVisible(len(session.models) > 1 and self._step is not Step.DECISIONS)
        if session.published:
            # The one in use comes first, so that offering the list chooses nothing anew.
            own = series(session.published)
            models = sorted(session.models, key=lambda each: series(each) != own)
            if list(map(id, models)) != list(map(id, self._models.values)):
                self._models.offer([(each, edition_name(each)) for each in models])
        self.setVisible(not all(each.isHidden() for each in self._parts))
