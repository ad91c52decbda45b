"""An `Axis` as a pyqtgraph axis, with numbers as the user writes them."""

import html
import math
import textwrap
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics

from scoring.core.localiser import Localiser
from scoring.export.style import Palette
from scoring.reports.charts import Axis

SHORT_WORD = 56
"""In pixels."""


class AxisView(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, colours: Palette, localiser: Localiser) -> None:
        self.axis = Axis("")
        self._colours, self._localiser = colours, localiser
        super().__init__(side, pen=colours.line, textPen=colours.muted)
        self._font = QFont()
        self._font.setPixelSize(11)
        self.setStyle(tickFont=self._font, tickLength=0, tickTextOffset=5, maxTickLevel=0)
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 0.95)])
        self.enableAutoSIPrefix(False)

    def show_axis(self, axis: Axis | None, localiser: Localiser) -> None:
        self._localiser = localiser
        self.setVisible(axis is not None and not axis.hidden)
        self.axis = axis or Axis("")
        title = html.escape(self._localiser.text(self.axis.title))
        self.setLabel(title, **{"color": self._colours.muted, "font-size": "12px"})
        self.showLabel(bool(title))
        self.setGrid(False if self.axis.categories or self.orientation != "left" else 110)
        self.setZValue(-1000)

    def fit_labels(self, width: int, height: int, share: float) -> None:
        """Wrap, shorten or thin the categories' names to the room that the chart has.

        Those of an upright axis take at most this `share` of its width.
        """
        names = [" ".join(self._localiser.text(name).split()) for name in self.axis.categories]
        metrics = QFontMetrics(self._font)
        if not names:
            self.setTicks(None)
            self.reserve(None)
            return
        if self.orientation == "bottom":
            room = (width - 110) / len(names)
            longest = max(
                metrics.horizontalAdvance(word) for n in names for word in n.split() or [""]
            )
            # A few long names are shortened. Numbers and months would then say nothing.
            thinned = len(names) > 12 or longest <= SHORT_WORD
            every = math.ceil(min(longest + 4, 70) / room) if thinned else 1
            letters = max(4, int(room * every / metrics.horizontalAdvance("0")))
            wrapper = textwrap.TextWrapper(letters, break_long_words=False, break_on_hyphens=False)
            cut, pixels = Qt.TextElideMode.ElideRight, int(room * every)
            wrapped = (wrapper.wrap(name) for name in names)
            names = [
                "\n".join(
                    metrics.elidedText(line, cut, pixels)
                    for line in (*lines[:2], " ".join(lines[2:]))
                ).strip()
                for lines in wrapped
            ]
            lines = 1 + max(name.count("\n") for name in names[::every])
            self.reserve(lines * metrics.lineSpacing() + 10)
        else:
            every = math.ceil(len(names) * metrics.height() / max(height - 80, 1))
            cut = Qt.TextElideMode.ElideMiddle
            names = [metrics.elidedText(name, cut, int(width * share)) for name in names]
            self.reserve(max(map(metrics.horizontalAdvance, names)) + 12)
        self.setTicks([list(enumerate(names))[:: max(1, every)]])

    def end_width(self) -> int:
        ends = (self._localiser.number(each, self.axis.spec) for each in self.axis.limits or (0,))
        return max(map(QFontMetrics(self._font).horizontalAdvance, ends))

    def boundingRect(self) -> Any:
        # pyqtgraph drops the labels that overhang this, which those at the very ends do.
        return super().boundingRect().adjusted(-16, -10, 16, 10)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if self.axis.log:
            return [(1, _log_ticks(low, high, 44 * (high - low) / max(size, 1)))]
        return super().tickValues(low, high, size)

    def tickSpacing(self, low: float, high: float, size: float) -> Any:
        wanted = abs(high - low) / max(4, size / (80 if self.orientation == "bottom" else 42))
        if not 0 < wanted < math.inf:
            return []
        decade = 10.0 ** math.floor(math.log10(wanted))
        spacing = next(step * decade for step in (1, 2, 5, 10) if step * decade >= wanted * 0.9)
        # Finer ticks than the format can tell apart would repeat their labels.
        return [(max(spacing, 1.0 if self.axis.spec in ("d", ".0f") else 0.0), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.axis.log:
            return [
                self._localiser.number(10**value, ".3g" if value < 3 else ".0f") for value in values
            ]
        percent = self.axis.spec.endswith("%")
        digits = max(0, -math.floor(math.log10(spacing * (100 if percent else 1)) + 1e-9))
        spec = "d" if self.axis.spec == "d" else f".{digits}{'%' if percent else 'f'}"
        return [self._localiser.number(value, spec) for value in values]

    def reserve(self, pixels: int | None) -> None:
        size = pixels and pixels + (20 if self.label.isVisible() else 0)
        if self.isVisible():
            (self.setHeight if self.orientation == "bottom" else self.setWidth)(size)


def align_axes(*axes: AxisView) -> None:
    """Give upright axes one width, known before they are painted: that of their longest number."""
    width = max(each.end_width() for each in axes) + 10
    for each in axes:
        each.reserve(width)


def _log_ticks(low: float, high: float, gap: float) -> list[float]:
    """The roundest numbers first, and then whichever others keep their distance."""
    ticks: list[float] = []
    for step in (1, 2, 5, 3, 1.5, 7, 8, 1.2, 9, 1.1):
        for decade in range(math.floor(low), math.ceil(high) + 1):
            tick = decade + math.log10(step)
            if low <= tick <= high and all(abs(tick - other) >= gap for other in ticks):
                ticks.append(tick)
    return ticks
