"""Loans with a known outcome: what every model is fitted to and measured on."""

from __future__ import annotations

from dataclasses import dataclass, replace

from scoring.core.arrays import Flags, Floats, Integers
from scoring.data.dataset import Dataset
from scoring.data.excerpt import excerpt


@dataclass(frozen=True, eq=False)
class Sample:
    data: Dataset
    good: Flags
    """Y: true for a good client, false for a bad one."""
    weights: Floats | None = None
    """Sampling weights, all positive. None where every row counts once."""
    groups: Integers | None = None
    """Rows of one client, and repeats of one row, share a number: no split may part them."""
    months: Floats | None = None
    """Each loan's month, counted from January 1970, or NaN. None where the data has no date."""
    defining: frozenset[str] = frozenset()
    """The columns that defined the target or come from those, which can never be predictors."""

    @property
    def rows(self) -> int:
        return len(self.good)

    @property
    def bads(self) -> int:
        return self.rows - int(self.good.sum())

    def take(self, rows: Integers) -> Sample:
        return replace(
            self,
            data=excerpt(self.data, rows),
            good=self.good[rows],
            weights=None if self.weights is None else self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
            months=None if self.months is None else self.months[rows],
        )


@dataclass(frozen=True, eq=False)
class Samples:
    """The loans, parted. Nothing but `training` ever reaches a stage that fits."""

    training: Sample
    holdout: Sample | None = None
    out_of_time: Sample | None = None
    correction: float = 0.0
    """ln(true odds of good / weighted odds in training): what undoes an oversampling of bads."""
