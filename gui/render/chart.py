"""A `Chart` drawn by pyqtgraph, with its title and legend."""

import html
import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsGridLayout, QGraphicsTextItem, QSizePolicy

from gui import language, theme
from gui.render.axis import AxisView, align_axes
from gui.render.series import SeriesPainter
from scoring.core.localiser import Localiser
from scoring.export.style import Palette
from scoring.reports.charts import Axis, Bars, Chart, HeatMap, Line, Marker, Points, on_right_axis

PANEL_GAP = 14


class ChartView(pg.GraphicsView):  # type: ignore[misc]
    """A `Chart` on screen. `show_chart` may be called again and again, as live curves need.

    Items that a page adds to `box` by itself, such as a line to drag, stay through it.
    """

    def __init__(
        self,
        chart: Chart | None = None,
        colours: Palette | None = None,
        localiser: Localiser | None = None,
        dots: int = 1,
    ) -> None:
        """`dots` is a picture's pixels to one of the screen: pens are measured in the former."""
        self._dots = dots
        self.chart: Chart | None = None
        self._colours = colours or theme.palette()
        self._given, self._localiser = localiser, localiser or language.localiser()
        super().__init__(background=self._colours.surface)
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._axes = {
            side: AxisView(side, self._colours, self._localiser)
            for side in ("left", "bottom", "right")
        }
        # Not a PlotItem, which takes its time to build menus that are never shown.
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False)
        frame = pg.GraphicsWidget()
        self.grid = QGraphicsGridLayout(frame)
        self.grid.setSpacing(0)
        self.grid.addItem(self.box, 0, 1)
        for side, cell in (("left", (0, 0)), ("bottom", (2, 1)), ("right", (0, 2))):
            self.grid.addItem(self._axes[side], *cell)
        self.grid.setRowStretchFactor(0, 100)
        self.grid.setColumnStretchFactor(1, 100)
        self._axes["left"].linkToView(self.box)
        self._axes["bottom"].linkToView(self.box)
        self.setCentralItem(frame)
        self.second_box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.second_box.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.second_box.setZValue(1)
        self.scene().addItem(self.second_box)
        self._axes["right"].linkToView(self.second_box)
        self._lower_axis: AxisView | None = None
        self.box.sigResized.connect(self._align_right)
        self.box.sigXRangeChanged.connect(self._align_right)
        self._title, self._legend = QGraphicsTextItem(), QGraphicsTextItem()
        for text in (self._title, self._legend):
            text.setDefaultTextColor(QColor(self._colours.text))
            self.scene().addItem(text)
        self._drawn: list[tuple[Any, Any]] = []
        if chart:
            self.show_chart(chart)

    def show_chart(self, chart: Chart) -> None:
        # On the screen, the labels may have changed since the last chart.
        self.chart, self._localiser = chart, self._given or language.localiser()
        self.setAccessibleName(self._localiser.text(chart.title))
        for box, item in self._drawn:
            box.removeItem(item)
        self._drawn.clear()
        self._title.setHtml(f"<b>{html.escape(self._localiser.text(chart.title))}</b>")
        self._legend.setHtml(f"<center>{'&nbsp;&nbsp;&nbsp; '.join(self._draw(chart))}</center>")
        self._stack(chart.right if chart.panels else None)
        right = None if chart.panels else chart.right
        for side, axis in (("left", chart.y), ("bottom", chart.x), ("right", right)):
            self._axes[side].show_axis(axis, self._localiser)
        self.box.invertY(bool(chart.y.categories))
        _set_range(self.box, "x", chart.x)
        _set_range(self.box, "y", chart.y)
        _set_range(self.second_box, "y", chart.right or chart.y)
        self._lay_out()

    def sizeHint(self) -> QSize:
        return QSize(400, self.chart.height if self.chart else 270)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.chart:
            self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _stack(self, lower: Axis | None) -> None:
        """Put the second axis's box in a row of its own, or back over the first."""
        if lower and not self._lower_axis:
            self._lower_axis = AxisView("left", self._colours, self._localiser)
            self._lower_axis.linkToView(self.second_box)
            self.grid.addItem(self._lower_axis, 1, 0)
            self.grid.addItem(self.second_box, 1, 1)
        elif self._lower_axis and not lower:
            self.grid.removeItem(self.second_box)
            self.grid.removeItem(self._lower_axis)
            self._lower_axis.unlinkFromView()
            self.scene().removeItem(self._lower_axis)
            self._lower_axis = None
        self.grid.setRowStretchFactor(1, 90 if lower else 0)
        self.grid.setRowSpacing(0, PANEL_GAP if lower else 0)
        if self._lower_axis:
            self._lower_axis.show_axis(lower, self._localiser)

    def _draw(self, chart: Chart) -> list[str]:
        """Add the series, and give the entries of the legend."""
        painter = SeriesPainter(chart, self._colours, self._localiser, self._dots)
        legend = []
        for series, tone in chart.toned():
            box, colour = self.box, self._colours.colour(tone)
            match series:
                case Line():
                    items, sign = painter.line(series, colour), "╍╍" if series.dashed else "━━"
                case Bars():
                    items, sign = painter.bars(series, colour), "■"
                case Points():
                    items, sign = painter.points(series, colour), "●"
                case HeatMap():
                    items = painter.heat_map(series)
                case Marker():
                    items = iter([painter.marker(series)])
            if on_right_axis(series):
                box = self.second_box
            for item in items:
                box.addItem(item)
                self._drawn.append((box, item))
            if isinstance(series, Line | Bars | Points) and series.name:
                name = html.escape(self._localiser.text(series.name)).replace(" ", "&nbsp;")
                legend.append(f"<span style='color:{colour}'>{sign}</span>&nbsp;{name}")
        return legend

    def _lay_out(self) -> None:
        width, height = self.width(), self.height()
        self._title.setTextWidth(width - 40)
        self._title.setPos(4, 2)
        self._legend.setTextWidth(width)
        above = self._title.boundingRect().height() + 8
        below = self._legend.boundingRect().height() if self._legend.toPlainText() else 0
        self._legend.setPos(0, height - below)
        # A heat map's cells need the room for their numbers.
        mapped = self.chart and any(isinstance(each, HeatMap) for each in self.chart.series)
        for axis in self._axes.values():
            axis.fit_labels(width, height, 0.33 if mapped else 0.55)
        left, bottom, right = self._axes.values()
        if self._lower_axis:
            align_axes(left, self._lower_axis)
        across, down = (6.0, 8.0 if right.isVisible() else 20.0), (above, below + 4)
        if self.chart and self.chart.square:
            align_axes(left)
            wide = width - sum(across) - left.maximumWidth()
            spare = (wide - (height - sum(down) - bottom.maximumHeight())) / 2
            across = across[0] + max(spare, 0), across[1] + max(spare, 0)
            down = down[0] + max(-spare, 0), down[1] + max(-spare, 0)
        self.grid.setContentsMargins(across[0], down[0], across[1], down[1])
        # The margins of a wider view may have kept the frame from shrinking with it.
        self.centralWidget.setGeometry(0, 0, width, height)

    def _align_right(self) -> None:
        if not self._lower_axis:
            self.second_box.setGeometry(self.box.sceneBoundingRect())
        self.second_box.setXRange(*self.box.viewRange()[0], padding=0)


def _set_range(box: Any, direction: str, axis: Axis) -> None:
    limits = axis.limits or (axis.categories and (-0.5, len(axis.categories) - 0.5))
    if not limits:
        box.enableAutoRange(direction)
        return
    low, high = map(math.log10, limits) if axis.log else limits
    box.setRange(**{f"{direction}Range": (low, high)}, padding=0 if axis.categories else 0.015)
