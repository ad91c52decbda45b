"""A `Report` in the window."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from gui.language import literal
from gui.render.cards import ChartCard, TableCard, figures_row
from gui.widgets.basic import STRETCH, clear, column, label, row, scrolling
from gui.widgets.fitted_area import growing_area
from gui.widgets.notice import Notice
from scoring.reports.blocks import Block, KeyFigures, Level, Note, Report, Table, in_rows
from scoring.reports.charts import Chart

MOMENT_SECONDS = 0.015


class ReportView(QWidget):
    """A report's blocks, scrolling, or in tabs if it holds inner reports.

    The blocks outside those make a first tab under the report's own title. A tab is drawn when
    it is first shown. The open tab and the scroll position outlast a new result.
    """

    activated = Signal(object, int)
    """A table and a row of it, on a double click or Enter."""

    def __init__(self, report: Report | None = None, *, grows_dialog: bool = False) -> None:
        super().__init__()
        self.report: Report | None = None
        self._area_for = growing_area if grows_dialog else scrolling
        self.tabs = QTabWidget(tabBarAutoHide=True)
        # Tab would stop for ever at a widget that hands its focus to a hidden bar.
        self.tabs.setFocusProxy(None)  # type: ignore[arg-type]
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.currentChanged.connect(self._draw_tab)
        self._sections: list[Sequence[Block] | None] = []
        self._bodies: list[ReportBody] = []
        self.setLayout(column(self.tabs))
        if report:
            self.show_report(report)

    def show_report(self, report: Report) -> None:
        self.report = report
        inner = [block for block in report.blocks if isinstance(block, Report)]
        own = tuple(block for block in report.blocks if not isinstance(block, Report))
        sections = [Report(report.title, None, own), *inner] if own or not inner else inner
        self._sections = []
        while self.tabs.count() > len(sections):
            last = self.tabs.widget(self.tabs.count() - 1)
            self.tabs.removeTab(self.tabs.count() - 1)
            self._bodies.pop()
            if last:
                last.deleteLater()
        while self.tabs.count() < len(sections):
            self._bodies.append(ReportBody(self.activated.emit))
            self.tabs.addTab(self._area_for(self._bodies[-1]), "")
        for position, section in enumerate(sections):
            self.tabs.setTabText(position, literal(section.title))
            self._bodies[position].setContentsMargins(0, 8 if len(sections) > 1 else 0, 4, 0)
        self._sections = [_flat(section) for section in sections]
        self._draw_tab(self.tabs.currentIndex())

    def _draw_tab(self, position: int) -> None:
        if not 0 <= position < len(self._sections) or self._sections[position] is None:
            return
        blocks, self._sections[position] = self._sections[position], None
        self._bodies[position].show_blocks(blocks or ())


class ReportBody(QWidget):
    """Blocks in rows. It draws for a moment at a time, top first, so the window never stalls.

    Where a new row is of the same kind as the old one, its widgets are given the new content,
    which is quicker than making them and keeps the scroll position.
    """

    def __init__(self, activate: Callable[[Table, int], object]) -> None:
        super().__init__()
        self._activate = activate
        self._rows = column()
        self._drawn: list[list[QWidget]] = []
        self._wanted: list[list[Block]] = []
        self._done = 0
        self.setLayout(column(self._rows, STRETCH, spacing=0))
        self._resume = QTimer(self, singleShot=True, interval=0)
        self._resume.timeout.connect(self._draw)

    @property
    def drawing(self) -> bool:
        return self._done < len(self._wanted)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self._wanted, self._done = in_rows(blocks), 0
        while len(self._drawn) > len(self._wanted):
            self._remove(len(self._drawn) - 1)
        self._draw()

    def _draw(self) -> None:
        deadline = time.monotonic() + MOMENT_SECONDS
        while self.drawing and time.monotonic() < deadline:
            self._draw_row(self._done, self._wanted[self._done])
            self._done += 1
        # The rows that are still to do hold old numbers, which must not pass for current ones.
        for position, widgets in enumerate(self._drawn):
            for widget in widgets:
                widget.setEnabled(position < self._done)
        if self.drawing:
            self._resume.start()

    def _draw_row(self, position: int, blocks: list[Block]) -> None:
        if position < len(self._drawn):
            old = self._drawn[position]
            if len(old) == len(blocks) and all(map(_refill, old, blocks)):
                return
            self._remove(position)
        self._drawn.insert(position, [block_widget(block) for block in blocks])
        side_by_side = row()
        self._rows.insertLayout(position, side_by_side)
        for widget in self._drawn[position]:
            side_by_side.addWidget(widget, 1)
            widget.show()
            if isinstance(widget, TableCard):
                widget.view.row_activated.connect(self._activate)

    def _remove(self, position: int) -> None:
        del self._drawn[position]
        item = self._rows.takeAt(position)
        if item and (side_by_side := item.layout()):
            clear(side_by_side)
            side_by_side.deleteLater()


def _refill(widget: QWidget, block: Block) -> bool:
    if isinstance(widget, ChartCard) and isinstance(block, Chart):
        widget.show_chart(block)
    elif isinstance(widget, TableCard) and isinstance(block, Table):
        widget.show_table(block)
    else:
        return False
    return True


def block_widget(block: Block) -> QWidget:
    match block:
        case Report():
            return label(block.title, "heading")
        case Note():
            plain = block.level is Level.PLAIN
            return label(block.text) if plain else Notice(block.text, block.level)
        case KeyFigures():
            return figures_row(block)
        case Table():
            return TableCard(block)
    return ChartCard(block)


def _flat(section: Report) -> list[Block]:
    """Within a tab, a deeper report is a heading followed by its blocks."""
    blocks: list[Block] = [Note(section.headline)] if section.headline else []
    for block in section.walk():
        blocks.append(block)
        if isinstance(block, Report) and block.headline:
            blocks.append(Note(block.headline))
    return blocks
