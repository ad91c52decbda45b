"""The profile of one column."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from scoring.core.arrays import Floats, Integers
from scoring.core.messages import Message, Text, msg, nmsg, plain_codes
from scoring.data.dataset import Column, Dataset, Kind
from scoring.data.profile import ColumnProfile, by_period, frequencies, histogram, profile
from scoring.project.data import PreparedData
from scoring.reports.blocks import (
    Block,
    Cell,
    Field,
    Level,
    Note,
    Report,
    Table,
)
from scoring.reports.charts import Axis, Bars, Chart
from scoring.reports.data.overview import WITHOUT_CODES, rounded
from scoring.reports.data.sentences import brief, shown
from scoring.reports.reading import ROLE_NAMES, words_text

MOST_BARS = 12
MOST_UNREADABLE = 10_000


def names_table(data: Dataset) -> Table:
    """The table of the columns and their roles."""
    rows = [(column.name, ROLE_NAMES[column.role]) for column in data.columns]
    return Table(msg("Columns"), (Field(msg("Column")), Field(msg("Role"))), rows)


def column_report(result: PreparedData, name: str) -> Report:
    """The report on one column: its profile, and its unreadable cells."""
    column = result.data[name]
    report = profile_report(column)
    if not column.strays.texts:
        return report
    return replace(report, blocks=(*report.blocks, _unreadable(result, column)))


def profile_report(column: Column) -> Report:
    """The report on a column's statistics and distribution."""
    found = profile(column)
    facts = [
        nmsg("{n} distinct value", "{n} distinct values", found.distinct),
        msg("{share:.1%} missing", share=found.missing / (len(column) or 1)),
    ]
    if column.strays.texts:
        facts.append(nmsg("{n} unreadable", "{n} unreadable", len(column.strays.texts)))
    blocks: list[Block] = [_distribution(column, found)] if found.distinct else []
    if worded := words_text(column):
        blocks.insert(0, Note(worded, Level.INFO))
    if found.codes:
        text = nmsg(
            "{codes:semicolons} seems to be a special code, in {rows} ({share:.1%}).",
            "{codes:semicolons} seem to be special codes, in {rows} ({share:.1%}).",
            len(found.codes),
            codes=plain_codes(found.codes),
            rows=nmsg("{n} row", "{n} rows", found.coded),
            share=found.coded / len(column),
        )
        blocks.insert(0, Note(text, Level.INFO))
    if found.quartiles:
        titles = (msg("Minimum"), msg("Median"), msg("Mean"), msg("Maximum"))
        values = (found.lowest, found.quartiles[1], found.mean, found.highest)
        fields = tuple(Field(title, "", WITHOUT_CODES) for title in titles)
        line = [rounded(value, column.kind) for value in values]
        blocks.append(Table(msg("Range"), fields, [line]))
    return Report(column.name, msg("{facts:semicolons}.", facts=tuple(facts)), tuple(blocks))


def _distribution(column: Column, found: ColumnProfile) -> Chart:
    seen, counts = frequencies(column)
    if column.kind.is_text:
        return _commonest(column, seen.astype(np.int64), counts)
    honest = ~np.isin(seen, found.codes)
    values, counts = seen[honest].astype(np.float64), counts[honest]
    if column.kind is Kind.DATE:
        starts, totals, yearly = by_period(values, counts)
        days = [day for start in starts if isinstance(day := shown(start, Kind.DATE), date)]
        names = [str(day.year) if yearly else msg("{day:month}", day=day) for day in days]
        if len(names) <= MOST_BARS:
            return _flat(msg("Distribution"), names, totals)
        return _bars(Axis("", categories=tuple(names)), np.arange(len(days)), totals)
    if len(values) <= MOST_BARS:
        labels = [msg("{value}", value=brief(value)) for value in values.tolist()]
        return _flat(msg("Distribution"), labels, counts)
    bulk = histogram(values, counts)
    # Each bar holds one whole number, and stands over it.
    single = bulk.step == 1 and bool((values == np.floor(values)).all())
    beyond = bulk.below + bulk.above
    caption = nmsg("{n} far value is not drawn.", "{n} far values are not drawn.", beyond)
    middles = bulk.starts + (0 if single else bulk.step / 2)
    return _bars(Axis(column.name), middles, bulk.counts, bulk.step, caption if beyond else None)


def _bars(
    axis: Axis,
    positions: Floats | Integers,
    counts: Integers,
    step: float = 1.0,
    caption: Message | None = None,
) -> Chart:
    bars = Bars("", positions.tolist(), counts.tolist(), thickness=0.86 * step)
    rows = Axis(msg("Rows"), ".0f")
    return Chart(msg("Distribution"), axis, rows, (bars,), caption=caption)


def _commonest(column: Column, seen: Integers, counts: Integers) -> Chart:
    top = np.argsort(-counts, kind="stable")[:MOST_BARS]
    names = [column.labels[code] for code in seen[top]]
    caption = nmsg(
        "{n} other value fills {share:.1%} of the rows.",
        "{n} other values fill {share:.1%} of the rows.",
        len(seen) - len(top),
        share=float(counts.sum() - counts[top].sum()) / len(column),
    )
    return _flat(
        msg("Commonest values"), names, counts[top], caption if len(seen) > len(top) else None
    )


def _flat(
    title: Message, names: Sequence[Text], counts: Integers, caption: Message | None = None
) -> Chart:
    """Bars that lie flat have room for their names in a narrow pane."""
    bars = Bars("", range(len(names)), counts.tolist())
    named = Axis("", categories=tuple(names))
    return Chart(title, Axis(msg("Rows"), ".0f"), named, (bars,), caption=caption)


def _unreadable(result: PreparedData, column: Column) -> Table:
    lines: list[tuple[Cell, ...]] = []
    rows = column.strays.rows[:MOST_UNREADABLE].tolist()
    for row, text in zip(rows, column.strays.texts, strict=False):
        origin = result.origin(column.name, row)
        lines.append((text, origin and origin[0].name, origin and origin[1]))
    cut = len(column.strays.texts) > len(rows)
    return Table(
        msg("Unreadable cells"),
        (Field(msg("Cell")), Field(msg("File")), Field(msg("Row of the file"), "d")),
        lines,
        caption=msg("The first {count} are listed.", count=len(rows)) if cut else None,
    )
