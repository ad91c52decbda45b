"""The bins in the model document."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from scoring.binning.plan import BinOptions, Trend
from scoring.core.localiser import ENGLISH
from scoring.core.messages import ColumnName, Message, Text, joined, msg, plain_codes
from scoring.models.kinds import MODEL_KINDS
from scoring.project.card import scoring_model
from scoring.project.recipe import Recipe
from scoring.project.stages import Run
from scoring.project.variables import binned
from scoring.reports.bins.charts import bins_chart
from scoring.reports.bins.detail import bins_table
from scoring.reports.bins.fields import TRENDS
from scoring.reports.bins.overview import unused_bins_warning
from scoring.reports.blocks import Block, Level, Note, Report
from scoring.reports.charts import Chart

CHARTED = 6
LETTERS_IN_HALF_A_PAGE = 48


def section(recipe: Recipe, run: Run) -> Report:
    """The model document's section on the bins of the variables that the chosen model uses."""
    known, used = run(binned(recipe)), run(scoring_model(recipe)).variables
    # A tuned scorecard has crosses of its own, which are told by their columns.
    names = {n for v in used for n in ((v.name,) if v.name in known else v.bins.columns)}
    shown = [each for each in known.ranked if each.name in names]
    blocks: list[Block] = [Note(_method(recipe.binning.options))]
    if MODEL_KINDS[recipe.models.chosen.kind].refines_bins:
        said = msg("The chosen model refines these bins. Its own are listed with its points.")
        blocks.append(Note(said, Level.INFO))
    if warning := unused_bins_warning(known, recipe.binning):
        blocks.append(Note(warning, Level.WARNING))
    charts = (bins_chart(each.bins, each.counts, title=each.name) for each in shown[:CHARTED])
    blocks += sorted(map(_with_room, charts), key=attrgetter("wide"))
    blocks += [bins_table(each.bins, each.counts, each.name) for each in shown]
    return Report(
        msg("Bins"),
        msg(
            "Each variable is divided into bins of like risk, on the training sample alone. The "
            "strongest is “{name}”, with an IV of {iv:.2f}.",
            name=shown[0].name,
            iv=shown[0].counts.iv,
        ),
        tuple(blocks),
    )


def _with_room(chart: Chart) -> Chart:
    """It takes the page's whole width where its labels would run together in half of it."""
    labels = chart.x.categories
    longest = max((len(word) for each in labels for word in ENGLISH.text(each).split()), default=0)
    return replace(chart, wide=longest * len(labels) > LETTERS_IN_HALF_A_PAGE)


def decisions(recipe: Recipe) -> Iterator[tuple[Text, Message, str]]:
    """The analyst's decisions on bins: each one's variable, its words, and the comment."""
    plan = recipe.binning
    said: dict[str, list[Message]] = {name: [] for name in plan.comments}
    for name, own in plan.variables.items():
        about = said.setdefault(name, [])
        if own.manual:
            about.append(msg("The bins were set by hand."))
        elif own.trend:
            about.append(msg("Trend of the bad rate: {trend}.", trend=TRENDS[own.trend]))
        if own.must_split and not own.manual:
            about.append(msg("It is split even if no split earns its place."))
        if own.as_categories:
            about.append(msg("Its numbers are treated as categories."))
        elif own.codes:
            about.append(msg("Special codes: {codes:semicolons}.", codes=plain_codes(own.codes)))
        elif own.codes is not None and not own.manual:
            about.append(msg("No value is a special code."))
    for each in plan.crosses:
        about = said.setdefault(each.name, [])
        about.append(msg("Two variables were crossed into one."))
        if each.manual:
            about.append(msg("The bins were set by hand."))
    for name, about in said.items():
        if name in plan.locked:
            about.append(msg("They are locked."))
        if about or name not in recipe.selection.forced:
            yield (
                ColumnName(name),
                joined(*about or [msg("A comment.")]),
                plan.comments.get(name, ""),
            )


def _method(options: BinOptions) -> Message:
    if options.trend is Trend.AUTO:
        trend = msg("The bad rate rises or falls steadily, unless one turn is clearly better.")
    else:
        trend = msg("Trend of the bad rate: {trend}.", trend=TRENDS[options.trend])
    return joined(
        msg(
            "Automatic bins have the highest information value (IV) that can be had with at most "
            "{most} bins, each holding {share:.1%} of the loans or more, and at least {each} goods "
            "and {each} bads.",
            most=options.max_bins,
            share=options.min_share,
            each=options.min_each,
        ),
        trend,
        msg(
            "Blanks and special codes are kept apart. A bin's weight of evidence (WoE) is ln(share "
            "of the goods / share of the bads), so above zero is safer than average. In the "
            "charts, whiskers are 95% intervals."
        ),
    )
