"""One variable's bins in words and tables."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from scoring.binning.automatic import bin_constraints, min_bin_rows
from scoring.binning.bins import Binning, Bins, Cross
from scoring.binning.plan import BinOptions, Trend
from scoring.binning.trends import trend_break
from scoring.binning.woe import SMOOTHED_BELOW, BinCounts
from scoring.binning.workbench import BinMembers
from scoring.core.arrays import Flags
from scoring.core.messages import ColumnName, Message, Text, joined, msg
from scoring.population.sample import SampleKind
from scoring.reports import terms
from scoring.reports.bins.fields import BIN, GOODS, IV, TRENDS, WOE
from scoring.reports.bins.labels import bin_label, member_label
from scoring.reports.blocks import Field, Table
from scoring.reports.charts import Tone

LISTED = 12
"""The categories that a row of a table names."""
SHARE = Field("%", ".1%", msg("Share"))
STRONG_IV, MEDIUM_IV, WEAK_IV = 0.3, 0.1, 0.02


def bins_table(bins: Binning, counts: BinCounts, title: Text | None = None) -> Table:
    """The table of a variable's bins, with their loans, bad rates, WoE and IV."""
    size, (goods, bads) = len(bins), counts.good_bad[2:].sum(axis=1).tolist()
    rows = terms.columns(
        (_row_label(bins, position) for position in range(size)),
        counts.rows.tolist(),
        counts.shares,
        counts.good_rows,
        counts.bad_rows,
        counts.bad_rates,
        counts.woe,
        counts.iv_parts,
    )
    sums = sum(counts.good_rows), sum(counts.bad_rows)
    rows.append((msg("Total"), sum(sums), 1.0, *sums, bads / (goods + bads), None, counts.iv))
    woe = counts.woe.tolist()
    return Table(
        title or msg("Bins"),
        (BIN, terms.LOANS, SHARE, GOODS, terms.BADS, terms.BAD_RATE, WOE, IV),
        rows,
        strong=frozenset({size}),
        tones={(at, 6): Tone.GOOD if woe[at] > 0 else Tone.BAD for at in range(size) if woe[at]},
        caption=None if counts.goods == counts.good_rows else terms.WEIGHTED,
    )


def editor_table(bins: Binning, counts: BinCounts, unseen: Mapping[SampleKind, BinCounts]) -> Table:
    """`bins_table`, with each unseen sample's bad rates beside training's in place of the goods."""
    table = bins_table(bins, counts)
    if not unseen:
        return table
    explanation = msg(
        "The bad rate in this sample. The bins never learn from it: if you shape them to it, it "
        "stops being a test."
    )
    added = [Field(terms.SAMPLE_NAMES[kind], ".1%", explanation) for kind in unseen]
    rates = [
        [*each.bad_rates.tolist(), sum(each.bads) / (sum(each.bads) + sum(each.goods) or np.nan)]
        for each in unseen.values()
    ]
    return replace(
        table,
        fields=(*table.fields[:3], *table.fields[4:6], *added, *table.fields[6:]),
        rows=[
            (*row[:3], *row[4:6], *beside, *row[6:])
            for row, *beside in zip(table.rows, *rates, strict=True)
        ],
        tones={(row, at + len(added) - 1): tone for (row, at), tone in table.tones.items()},
    )


def trend_warning(bins: Binning, counts: BinCounts, trend: Trend) -> Message | None:
    """The warning that a number's bad rates no longer keep their trend."""
    rates = counts.bad_rates[: bins.intervals if isinstance(bins, Bins) else 0]
    if not (pair := trend_break(rates, trend)):
        return None
    first, second = pair
    return msg(
        "These bins break the trend ({trend}): the bad rate goes from {before:.1%} in “{first}” to "
        "{after:.1%} in “{second}”.",
        trend=TRENDS[trend],
        before=float(rates[first]),
        first=bin_label(bins, first, 2),
        after=float(rates[second]),
        second=bin_label(bins, second, 2),
    )


def members_table(bins: Binning, found: BinMembers) -> Table:
    """The table of the values that can be moved between bins."""
    rows = terms.columns(
        (member_label(bins, member) for member in found.members),
        found.counts.rows.tolist(),
        found.counts.bad_rates,
        (numbered_label(bins, position) for position in found.positions),
    )
    return Table(msg("Values"), (Field(msg("Value")), terms.LOANS, terms.BAD_RATE, BIN), rows)


def numbered_label(bins: Binning, position: int) -> Text:
    """A bin's number and label, as a destination. One past the last is no bin."""
    if position >= len(bins):
        return msg("No bin: lowest points, and review")
    return Message("{n:d}:  {label}", {"n": position + 1, "label": bin_label(bins, position, 2)})


def destinations(bins: Binning) -> list[tuple[int, Text]]:
    """The bins that a value can be moved to: every one, and last a new one."""
    existing = [(position, numbered_label(bins, position)) for position in range(len(bins))]
    return [*existing, (len(bins), msg("A new bin"))]


def detail_headline(bins: Binning, counts: BinCounts) -> Message:
    """The sentence that says how well a variable separates."""
    if np.count_nonzero(counts.rows) < 2:
        return msg(
            "All the loans of “{name}” are in one bin, so it says nothing.",
            name=ColumnName(bins.name),
        )
    if counts.iv >= STRONG_IV:
        strength = msg("“{name}” separates strongly", name=ColumnName(bins.name))
    elif counts.iv >= MEDIUM_IV:
        strength = msg("“{name}” separates moderately", name=ColumnName(bins.name))
    elif counts.iv >= WEAK_IV:
        strength = msg("“{name}” separates weakly", name=ColumnName(bins.name))
    else:
        strength = msg("“{name}” hardly separates", name=ColumnName(bins.name))
    # The bad rate of a handful of loans is no end of the range.
    telling = counts.rows >= min(min_bin_rows(0, counts.rows.sum()), np.sort(counts.rows)[-2])
    rates = counts.bad_rates[telling]
    return msg(
        "{strength}: IV {iv:.3f}, KS {ks:.1f}, and bad rates from {low:.1%} to {high:.1%}.",
        strength=strength,
        iv=counts.iv,
        ks=100 * counts.ks,
        low=float(np.nanmin(rates)),
        high=float(np.nanmax(rates)),
    )


def bins_warning(bins: Binning, counts: BinCounts, options: BinOptions) -> Message | None:
    """The warning about empty, thin or small bins, if there are any."""
    rows, fewer = counts.rows, counts.good_bad[:2].min(axis=0)
    least = bin_constraints(options, int(rows.sum()), 1.0).min_rows
    ordinary = np.array(
        [isinstance(bins, Cross) or _is_ordinary(bins, at) for at in range(len(bins))]
    )

    def named(which: Flags) -> tuple[Message, ...]:
        return terms.quoted(bin_label(bins, at, 2) for at in np.flatnonzero(which)[:4].tolist())

    said = []
    if names := named(rows == 0):
        said.append(msg("No training loan falls in {bins}: its WoE is zero.", bins=names))
    if names := named((rows > 0) & (fewer < SMOOTHED_BELOW)):
        said.append(
            msg("Fewer than five goods or bads in {bins}: the WoE there is uncertain.", bins=names)
        )
    if names := named(ordinary & (fewer >= SMOOTHED_BELOW) & (rows < least)):
        said.append(msg("Below the minimum of {least} loans: {bins}.", least=least, bins=names))
    return joined(*said) if said else None


def _row_label(bins: Binning, position: int) -> Text:
    """The charts know a cross's bins by their numbers."""
    if isinstance(bins, Cross):
        return numbered_label(bins, position)
    return bin_label(bins, position, LISTED)


def _is_ordinary(bins: Bins, position: int) -> bool:
    """Blanks and special codes stand outside the limits."""
    return position < bins.intervals if bins.intervals else not bins.bins[position].missing
