"""The list of steps at the left of the window, with how far each has come."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from gui.language import tr
from gui.steps import BUILD, STEPS, USE
from gui.theme import icon, palette
from scoring.core.messages import Message, cmsg, msg
from scoring.project.stages import Step
from scoring.project.status import Status

MARK = Qt.ItemDataRole.UserRole
STATUS_LOOKS = {
    Status.DONE: ("check", msg("Up to date")),
    Status.PENDING: ("dots-horizontal", msg("Waiting for an earlier step")),
    Status.TO_DO: ("chevron-right", msg("Waiting for you")),
    Status.PROBLEM: ("alert-outline", msg("Has a problem")),
}
AUTOMATIC = ("circle-medium", msg("Worked out automatically. You have not reviewed it yet."))
DONE_BY_HAND = frozenset({Step.DATA, Step.TARGET, Step.SUMMARY, Step.CUTOFF})
"""The steps that have no default, so that they are only ever up to date by the user's doing."""


class Rail(QListWidget):
    chosen = Signal(object)

    def __init__(self, *, building: bool) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.setAccessibleName(tr(msg("Steps")))
        self.setFixedWidth(192)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_MarkDelegate(self))
        self.statuses: Mapping[Step, Status] = {}
        self.reviewed = set(DONE_BY_HAND)
        self.entries: dict[Step, QListWidgetItem] = {}
        if building:
            self._add_group(cmsg("rail", "BUILD"), BUILD)
        self._add_group(cmsg("rail", "USE"), USE)
        self.currentItemChanged.connect(self._announce)

    def select(self, step: Step) -> None:
        self.setCurrentItem(self.entries[step])

    def review(self, step: Step) -> None:
        """Note that the user decided something at a step, or went on from it."""
        self.reviewed.add(step)
        self.show_statuses(self.statuses)

    def show_statuses(self, statuses: Mapping[Step, Status]) -> None:
        self.statuses = statuses
        for step, status in statuses.items():
            automatic = status is Status.DONE and step not in self.reviewed
            symbol, meaning = AUTOMATIC if automatic else STATUS_LOOKS[status]
            colours = {Status.PROBLEM: palette().bad_text, Status.PENDING: palette().line}
            entry = self.entries[step]
            entry.setData(MARK, icon(symbol, colours.get(status, palette().accent)))
            entry.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tr(meaning))
            entry.setToolTip(tr(meaning))

    def _add_group(self, title: Message, steps: tuple[Step, ...]) -> None:
        heading = QListWidgetItem(tr(title), self)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setSizeHint(QSize(0, 32))
        font = heading.font()
        font.setPixelSize(11)
        font.setBold(True)
        heading.setFont(font)
        for step in steps:
            look = STEPS[step]
            self.entries[step] = QListWidgetItem(
                icon(look.symbol, palette().muted), tr(look.title), self
            )
            self.entries[step].setSizeHint(QSize(0, 29))

    def _announce(self, current: QListWidgetItem | None) -> None:
        for step, entry in self.entries.items():
            if entry is current:
                self.chosen.emit(step)


class _MarkDelegate(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        if mark := index.data(MARK):
            area = option.rect
            mark.paint(painter, QRect(area.right() - 19, area.center().y() - 7, 15, 15))
