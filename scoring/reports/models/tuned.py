"""The tuned scorecard: its size, its odds ratios, its crosses, and how it was made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from scoring.binning.bins import Bins, Cross
from scoring.card.model import ScoringModel, used_columns
from scoring.core.messages import ColumnName, Message, joined, msg, nmsg, some
from scoring.models.fit import Variable
from scoring.models.plan import TunedOptions
from scoring.models.tuned.ladders import count_lines
from scoring.models.tuned.results import TunedResults
from scoring.project.validation.lengths import CardLength
from scoring.reports.bins.fields import BIN, VARIABLE
from scoring.reports.bins.labels import bin_label
from scoring.reports.blocks import Block, Cell, Field, Note, Report, Table
from scoring.reports.charts import Axis, Chart, HeatMap, Line, Marker, Tone
from scoring.reports.models.odds import ODDS_RATIO

UNSEEN_LOSS = Axis(msg("Log-loss expected"), ".4f")


def tuned_blocks(
    model: ScoringModel, results: TunedResults, options: TunedOptions, points: Sequence[Table]
) -> tuple[Block, ...]:
    """A tuned scorecard's method, search and crosses."""
    grids, charts = tuple(_grids(model)), tuple(_search_charts(results))
    crossed = (Report(msg("Crosses"), None, grids),) if grids else ()
    return (
        Note(joined(size_sentence(model.variables), _method(results, options))),
        Note(
            msg(
                "It has no p-values: the penalty draws the points towards zero on purpose, so the "
                "usual tests would not hold. Judge it on loans that it has not seen."
            )
        ),
        *points,
        Report(msg("Odds ratios"), None, (odds_by_bin(model),)),
        *crossed,
        *([Report(msg("Fitting"), None, charts)] if charts else []),
    )


def length_blocks(model: ScoringModel, lengths: Sequence[CardLength]) -> tuple[Block, ...]:
    """The chart and the table of cross-validated AUC against lines."""
    lines, auc = Field(msg("Lines"), ".0f"), msg("Cross-validated AUC")
    curve = Line("", [e.lines for e in lengths], [e.auc for e in lengths], Tone.GOOD, dots=True)
    chart = Chart(
        msg("A longer or a shorter card"),
        Axis(lines.title, ".0f"),
        Axis(auc, ".3f"),
        (curve, Marker(x=sum(count_lines(each.bins) for each in model.variables))),
        wide=True,
        caption=msg("The mark is the present card. Change “Lines, at most” to take another."),
    )
    fields = (
        Field(msg("Lines, at most"), ".0f"),
        lines,
        Field(msg("Variables"), ".0f"),
        Field(auc, ".4f"),
    )
    rows = [(e.most_lines or msg("No limit"), e.lines, e.variables, e.auc) for e in lengths]
    return chart, Report(msg("Lengths"), None, (Table(msg("Lengths"), fields, rows),))


def size_sentence(variables: Sequence[Variable]) -> Message:
    """The sentence that says how long a points table is."""
    return nmsg(
        "The card has {n} variable and {lines} lines, besides those for blanks.",
        "The card has {n} variables and {lines} lines, besides those for blanks.",
        len(used_columns(variables)),
        lines=sum(count_lines(each.bins) for each in variables),
    )


def odds_by_bin(model: ScoringModel) -> Table:
    """The table of each line's odds ratio, against its variable's largest line."""
    rows: list[tuple[Cell, ...]] = []
    for variable in (each for each in model.variables if isinstance(each.bins, Bins)):
        points, largest = variable.encodings[0].values, int(np.argmax(variable.shares))
        for at, own in enumerate(points):
            ratio = 2 ** ((own - points[largest]) / model.scale.pdo)
            remark = msg("Reference bin") if at == largest else None
            rows.append(
                (ColumnName(variable.name), bin_label(variable.bins, at, 6), own, ratio, remark)
            )
    ratio_field = replace(
        ODDS_RATIO,
        explanation=msg(
            "What the odds of being good are multiplied by, against the reference bin."
        ),
    )
    return Table(
        msg("What each value does to the odds"),
        (VARIABLE, BIN, Field(msg("Points"), "+.0f"), ratio_field, Field(msg("Remark"))),
        rows,
        grouped=True,
        caption=msg(
            "They are odds of good, so above 1 is safer. Each holds while the other variables "
            "stay the same."
        ),
    )


def _method(results: TunedResults, options: TunedOptions) -> Message:
    said = [msg("All points were fitted together under a penalty. Like bins were joined.")]
    if options.penalty is None:
        said.append(
            msg(
                "A penalty of {penalty} was expected to do best on unseen loans.",
                penalty=results.penalty,
            )
        )
    if options.keep_trends:
        said.append(msg("Each variable's own points keep the trend of its bins."))
    if results.crosses:
        said.append(
            nmsg(
                "{n} cross helped: it adds points by two variables at once, with no set trend.",
                "{n} crosses helped: each adds points by two variables at once, with no set trend.",
                results.crosses,
            )
        )
    elif options.most_crosses:
        said.append(msg("No cross of two variables helped."))
    if results.unused:
        said.append(
            msg("Offered, but left out: {names}.", names=some([*map(ColumnName, results.unused)]))
        )
    return joined(*said)


def _search_charts(results: TunedResults) -> Iterator[Chart]:
    if len(results.penalties) > 1:
        yield Chart(
            msg("Choosing the penalty"),
            Axis(msg("Penalty"), log=True),
            UNSEEN_LOSS,
            (
                Line("", results.penalties, results.losses, Tone.GOOD, dots=True),
                Marker(x=results.penalty),
            ),
        )
    if len(losses := results.cross_losses) > 1:
        yield Chart(
            msg("Choosing how many crosses"),
            Axis(msg("Crosses"), categories=tuple(map(str, range(len(losses))))),
            UNSEEN_LOSS,
            (Line("", range(len(losses)), losses, Tone.GOOD, dots=True), Marker(x=results.crosses)),
            caption=msg("A cross that gains very little is not worth its table, and is left out."),
        )


def _grids(model: ScoringModel) -> Iterator[Chart]:
    def axis(bins: Bins) -> Axis:
        return Axis(
            ColumnName(bins.name),
            categories=tuple(bin_label(bins, at, 1) for at in range(len(bins))),
        )

    for variable in model.variables:
        if isinstance(cross := variable.bins, Cross):
            points = np.array(variable.encodings[0].values)[np.array(cross.cells)]
            title = msg("Points for {name}", name=variable.name)
            grid = HeatMap(points, "+.0f", diverging=True)
            yield Chart(title, axis(cross.second), axis(cross.first), (grid,), wide=True)
