"""Applying a model to applicants."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from scoring.binning.bins import BinIndex
from scoring.card.blanks import blanked
from scoring.card.model import ScoringModel
from scoring.card.policy import Decision, Policy
from scoring.card.scale import Scale
from scoring.core.arrays import Floats, Integers, round_half_up
from scoring.core.errors import UserError
from scoring.core.messages import nmsg
from scoring.core.progress import SILENT, Progress
from scoring.data.dataset import Column, Dataset, Unreadable
from scoring.data.derived import derive
from scoring.models.fit import NetworkHead, Variable

BYTE = 256
BLOCK = 16_384
"""Applicants worked on at once, so that what is made of them stays in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry per applicant. A row with an unreadable input has NaN and no decision."""

    data: Dataset
    """The model's inputs under the model's names, and its derived variables."""
    bins: tuple[BinIndex, ...]
    """For each variable."""
    knock_out_bins: tuple[BinIndex, ...]
    """For each knock-out rule."""
    total: Floats
    """The whole points, which are the score unless the scale shows 1 to 999."""
    score: Floats
    probability_bad: Floats
    decision: Integers
    """`Decision` values."""

    def take(self, rows: Integers) -> "Scores":
        return Scores(
            self.data.take(rows),
            tuple(index[rows] for index in self.bins),
            tuple(index[rows] for index in self.knock_out_bins),
            self.total[rows],
            self.score[rows],
            self.probability_bad[rows],
            self.decision[rows],
        )


def score(
    model: ScoringModel,
    data: Dataset,
    progress: Progress = SILENT,
    *,
    unreadable_as_blank: bool = False,
) -> Scores:
    """`unreadable_as_blank` is for the samples, whose unreadable cells were fitted as blanks."""
    inputs = _inputs(model, data, unreadable_as_blank)
    bins = tuple(
        variable.bins.assign(inputs) for variable in progress.part(0, 0.5).each(model.variables)
    )
    total = _total(model, inputs, bins, progress.part(0.5, 1))
    risk = _probability_bad(model.scale, total)
    for column in inputs.columns:
        if column.unreadable.texts:
            total[column.unreadable.rows] = risk[column.unreadable.rows] = np.nan
    shown = model.scale.score(total)
    rules = tuple(rule.bins.assign(inputs) for rule in model.policy.knock_outs)
    return Scores(inputs, bins, rules, total, shown, risk, _decide(model, shown, bins, rules))


def variable_points(variable: Variable, data: Dataset, index: BinIndex) -> Floats:
    """What one variable of a scorecard gives each applicant."""
    points: Floats = variable.encode(data, index)[0]
    return round_half_up(points) if variable.encodings[0].curve else points


def grades(policy: Policy, shown: Floats) -> Integers:
    """Each score's position in `policy.grades`, or -1 where there is no score or no grade."""
    lowest = [-grade.lowest for grade in policy.grades]
    position = np.minimum(np.searchsorted(lowest, -shown), len(lowest) - 1)
    return np.where(np.isnan(shown), -1, position)


def blocks(rows: int, progress: Progress, size: int = BLOCK) -> Iterator[slice]:
    return (slice(start, start + size) for start in progress.each(range(0, rows, size)))


def block_of(data: Dataset, rows: slice) -> Dataset:
    """A view of the values alone."""
    views = (
        Column(each.name, each.kind, each.values_at(rows), each.labels) for each in data.columns
    )
    return Dataset(tuple(views))


def _inputs(model: ScoringModel, data: Dataset, unreadable_as_blank: bool) -> Dataset:
    if absent := tuple(each.name for each in model.inputs if data.find(each.name) is None):
        raise UserError(
            nmsg(
                "The model needs the column {names}, which the data lacks.",
                "The model needs the columns {names}, which the data lacks.",
                len(absent),
                names=absent,
            )
        )
    found = ((each.name, blanked(each, data[each.name])) for each in model.inputs)
    columns = [old if old.name == name else replace(old, name=name) for name, old in found]
    if unreadable_as_blank:
        columns = [
            replace(each, unreadable=Unreadable()) if each.unreadable.texts else each
            for each in columns
        ]
    return derive(Dataset(tuple(columns)), model.derived)


def _total(
    model: ScoringModel, data: Dataset, bins: tuple[BinIndex, ...], progress: Progress
) -> Floats:
    placed = list(zip(model.variables, bins, strict=True))
    if isinstance(model.head, NetworkHead):
        total = np.empty(data.rows)
        for rows in blocks(data.rows, progress):
            block = block_of(data, rows)
            encoded = [variable.encode(block, index[rows]) for variable, index in placed]
            total[rows] = round_half_up(model.head.output(np.concatenate(encoded)))
        return total

    total = np.full(data.rows, model.head.intercept, np.float64)
    curved = [(variable, index) for variable, index in placed if variable.encodings[0].curve]
    tables = _joint_tables([each for each in placed if not each[0].encodings[0].curve])
    for rows in blocks(data.rows, progress):
        part = total[rows]
        for points, index in tables:
            part += points.take(index[rows], mode="clip")
        if curved:
            block = block_of(data, rows)
            part += sum(variable_points(each, block, index[rows]) for each, index in curved)
    return total


def _joint_tables(placed: list[tuple[Variable, BinIndex]]) -> list[tuple[Floats, BinIndex]]:
    """Tables of points, and each row's place in them.

    Looking points up is what takes the time. So variables whose bins, combined, still fit a byte
    share one table of their sums. Points are whole, so the order of adding changes nothing.
    """
    tables: list[tuple[Floats, BinIndex]] = []
    for variable, index in sorted(placed, key=lambda each: -len(each[0].bins)):
        (encoding,) = variable.encodings
        points = np.array([*encoding.values, encoding.unplaced], np.float64)
        for position, (sums, joint) in enumerate(tables):
            if len(sums) * len(points) <= BYTE:
                joint = joint * np.uint8(len(points))
                joint += index
                tables[position] = np.add.outer(sums, points).reshape(-1), joint
                break
        else:
            tables.append((points, index))
    return tables


def _probability_bad(scale: Scale, total: Floats) -> Floats:
    """A few hundred totals serve a million rows, and looking one up costs less than `exp`."""
    low, high = total.min(initial=np.inf), total.max(initial=-np.inf)
    if not 0 <= high - low < len(total):
        return scale.probability_bad(total)
    table, risk = scale.probability_bad(np.arange(low, high + 1)), np.empty(len(total))
    for rows in blocks(len(total), SILENT):
        table.take((total[rows] - low).astype(np.intp), out=risk[rows], mode="clip")
    return risk


def _decide(
    model: ScoringModel, shown: Floats, bins: tuple[BinIndex, ...], rules: tuple[BinIndex, ...]
) -> Integers:
    policy = model.policy
    if policy.cutoff is None:
        return np.full(len(shown), Decision.NONE, np.uint8)
    allowed = shown >= policy.cutoff.decline_below
    sure = shown >= policy.cutoff.approve_from
    for variable, index in zip(model.variables, bins, strict=True):
        sure &= index != len(variable.bins)
    for rule, index in zip(policy.knock_outs, rules, strict=True):
        sure &= index < rule.UNCHECKED
        allowed &= index != rule.declined_bin
    # `Decision` counts up from none: a score, then no decline, then an approval.
    scored, approved = ~np.isnan(shown), allowed & sure
    return scored.view(np.uint8) + allowed.view(np.uint8) + approved.view(np.uint8)
