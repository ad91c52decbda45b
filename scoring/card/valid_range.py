"""The default valid range of a number or a date: wide enough that only a slip falls outside."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

import numpy as np

from scoring.data.dataset import EPOCH, Column, Kind
from scoring.data.name_hints import suggests_age

TRIMMED = 0.002
"""The share of training loans, over all inputs and both tails, that may be slips themselves."""
MARGIN = 0.5
"""What is added beyond either end, as a share of the distance between the two."""
NEAR_ZERO = 0.03
"""A lowest value under this share of the typical one is a sign that zero is possible too."""
SMALL, STRAGGLERS = 0.1, 0.01
"""It is no such sign if under a hundredth of the values are below a tenth of the typical one."""
ADULT = 18
"""An age is not widened below this: a model of adults knows nothing of a minor."""
YEARS_AHEAD = 15
"""Dates of application keep coming for as long as the model is used."""
DAYS_IN_A_YEAR = 365.25
ALL_DAYS = (date(1000, 1, 1) - EPOCH).days, (date(9000, 1, 1) - EPOCH).days


def training_range(
    column: Column, codes: Sequence[float], columns: int
) -> tuple[float, float] | None:
    """The valid range of one of so many `columns`, from its values other than special codes."""
    values = column.values[~column.missing & ~np.isin(column.values, codes)]
    if not len(values):
        return None
    trimmed = int(TRIMMED / (2 * columns) * len(values))
    places = [trimmed, len(values) // 2, len(values) - 1 - trimmed]
    low, typical, high = np.partition(values, places)[places].tolist()
    lowest, highest = widened(column.kind, low, high, typical)
    if lowest == 0 < low and np.mean(values < SMALL * typical) < STRAGGLERS:
        # Or a 0 typed for "unknown", and 45% read as 0.45, would earn the best points.
        lowest, _ = rounded_outwards(column.kind, low, high)
    if column.kind is Kind.NUMBER and low > 0 and suggests_age(column.name):
        lowest = max(lowest, min(ADULT, math.floor(low)))
    if (values == np.floor(values)).all():
        return float(math.ceil(lowest)), float(math.floor(highest))
    return float(lowest), highest


def widened(
    kind: Kind, low: float, high: float, typical: float | None = None
) -> tuple[float, float]:
    """The valid range around the extremes that training saw.

    A positive amount shrinks by a factor, and not by a margin, so that 5.4 for 5,400 falls out.
    """
    margin = MARGIN * (high - low)
    if kind is Kind.DATE:
        ahead = max(margin, YEARS_AHEAD * DAYS_IN_A_YEAR)
        first, last = np.clip([low - max(margin, DAYS_IN_A_YEAR), high + ahead], *ALL_DAYS)
        return rounded_outwards(kind, first, last)
    lowest = low - margin if low < 0 else 0.0
    if low > 0:
        share = low / (typical or math.sqrt(low * high))
        lowest = max(low - margin, low * min(math.sqrt(share), 0.5) * (share >= NEAR_ZERO))
    return rounded_outwards(kind, lowest, high + margin)


def rounded_outwards(kind: Kind, low: float, high: float) -> tuple[float, float]:
    """A range in whole years, or in two digits: the exact highest income is one client's."""
    if kind is Kind.DATE:
        first, last = (EPOCH + timedelta(days=math.floor(day)) for day in (low, high))
        since, until = date(first.year, 1, 1) - EPOCH, date(last.year, 12, 31) - EPOCH
        return float(since.days), float(until.days)
    return _two_digits(low, ROUND_FLOOR), _two_digits(high, ROUND_CEILING)


def _two_digits(value: float, rounding: str) -> float:
    return float(Context(prec=2, rounding=rounding).create_decimal(f"{value:.15g}"))
