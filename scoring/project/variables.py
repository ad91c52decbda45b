"""The stages that bin every column and choose among them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from scoring.binning.automatic import bin_column, can_be_binned
from scoring.binning.binned import BinnedVariable, BinnedVariables
from scoring.binning.bins import Bin, Binning, Bins, Cross, Interval
from scoring.binning.crosses import bin_cross
from scoring.binning.plan import (
    NO_EXPECTATION,
    BinningPlan,
    BinOptions,
    CrossPlan,
    Expectation,
    Trend,
    VariablePlan,
)
from scoring.binning.trends import trend_of
from scoring.binning.workbench import BinWorkbench
from scoring.card.dictionary import ExpectedDirection
from scoring.core.messages import msg
from scoring.core.threads import parallel_map
from scoring.evaluation.segments import Segments, by_month
from scoring.population.sample import Sample, SampleKind, Samples
from scoring.project import population
from scoring.project.recipe import Recipe
from scoring.project.stages import Cache, Incomplete, Run, Stage, Step, stage
from scoring.selection.plan import SelectionPlan
from scoring.selection.select import select
from scoring.selection.suggestions import CrossSuggestion, suggest_crosses
from scoring.selection.suspects import Suspects, find_suspects
from scoring.selection.verdicts import Selection

FEWEST_TO_BIN = 15
"""Goods, and bads, in training. With fewer, any bins would be chance."""
MOST_PERIODS = 6
THREADED_ROWS = 80_000
_TRENDS = {ExpectedDirection.RISKIER: Trend.RISING, ExpectedDirection.SAFER: Trend.FALLING}


def binned(recipe: Recipe, training: Stage[Sample] | None = None) -> Stage[BinnedVariables]:
    """The stage that bins every column and cross.

    `training` stands in for the recipe's own sample, as a fold does in cross-validation.
    """
    return _binned(
        training or population.training(recipe), recipe.binning_with_codes, _expected(recipe)
    )


def selection(recipe: Recipe, training: Stage[Sample] | None = None) -> Stage[Selection]:
    """The stage that gives every column its verdict."""
    training = training or population.training(recipe)
    return _selection(training, binned(recipe, training), recipe.selection)


def suspects(recipe: Recipe) -> Stage[Suspects]:
    """The stage that looks for leaks, the calendar, serial numbers and copies."""
    return _suspects(population.training(recipe))


def suggestions(recipe: Recipe) -> Stage[tuple[CrossSuggestion, ...]]:
    """The stage that looks for crosses worth adding."""
    options = recipe.binning.options
    return _suggestions(population.training(recipe), binned(recipe), selection(recipe), options)


def workbench(recipe: Recipe, bins: Binning) -> Stage[BinWorkbench]:
    """The stage that prepares a variable for editing.

    Edits that leave a column's special codes alone share one, so it is sorted only once.
    """
    return _workbench(population.training(recipe), _outline(bins), periods(recipe))


def unseen_workbenches(recipe: Recipe, bins: Binning) -> Stage[dict[SampleKind, BinWorkbench]]:
    """The same for the hold-out and out-of-time loans. They are only shown: no fit may take it."""
    return _unseen_workbenches(population.samples(recipe), _outline(bins))


def intended_trend(recipe: Recipe, run: Run, bins: Binning) -> Trend:
    """The trend that a number's bins should keep: the one asked for, or the automatic bins'."""
    if isinstance(bins, Cross) or not bins.intervals:
        return Trend.FREE
    plan, options = recipe.binning_with_codes.of(bins.name), recipe.binning.options
    expected = _expected(recipe).get(bins.name, NO_EXPECTATION)
    for asked in (plan.trend, expected.trend, plan.trend or options.trend):
        if asked and asked is not Trend.AUTO:
            return asked
    training, unedited = population.training(recipe), replace(plan, manual=None)
    automatic = run(_column(training, bins.name, options, unedited, expected))
    assert isinstance(automatic.bins, Bins)
    return trend_of(automatic.counts.bad_rates[: automatic.bins.intervals])


def periods(recipe: Recipe) -> Stage[Segments]:
    """The stage that parts the training loans by period. Undated ones share a bin of blanks."""
    return _periods(population.training(recipe))


def remember_variables(recipe: Recipe, cache: Cache) -> None:
    """Cache a file's bins one by one, so that an edit redoes one variable and not all."""
    if known := cache.get(binned(recipe)):
        columns = [each.name for each in known.variables if isinstance(each.bins, Bins)]
        training = population.training(recipe)
        stages = _variables(
            training, recipe.binning_with_codes, _expected(recipe), columns, columns
        )
        for each in known.variables:
            cache.pin(stages[each.name], each)


def _expected(recipe: Recipe) -> dict[str, Expectation]:
    return {
        name: Expectation(entry.order, _TRENDS[entry.direction] if entry.direction else None)
        for name, entry in recipe.dictionary.items()
        if entry.order or entry.direction
    }


def _variables(
    training: Stage[Sample],
    plan: BinningPlan,
    expected: Mapping[str, Expectation],
    columns: Sequence[str],
    taken: Sequence[str],
) -> dict[str, Stage[BinnedVariable]]:
    """A stage for each of these columns, and for each cross of two whose name is not `taken`."""
    stages = {
        name: _column(
            training, name, plan.options, plan.of(name), expected.get(name, NO_EXPECTATION)
        )
        for name in columns
    }
    for each in plan.crosses:
        if each.first in columns and each.second in columns and each.name not in taken:
            sides = (stages[each.first], stages[each.second])
            stages[each.name] = _cross(training, each, sides, plan.options)
    return stages


def _outline(bins: Binning) -> Binning:
    if isinstance(bins, Cross):
        return replace(bins, cells=((0,),))
    if not bins.intervals:
        return replace(bins, bins=(Bin(other=True),))
    return replace(bins, bins=(Bin(Interval(), VariablePlan.like(bins).codes or ()),))


def require_variables(names: Sequence[str]) -> None:
    """Raise `Incomplete` if a fit is left with no variable."""
    if not names:
        raise Incomplete(
            Step.VARIABLES,
            msg(
                "No variable is left to build a model with: none separates goods from bads beyond "
                "chance, or those that do were left out. Add columns or loans, or overrule a "
                "verdict."
            ),
        )


@stage(keep=20_000)
def _column(
    run: Run,
    training: Stage[Sample],
    name: str,
    options: BinOptions,
    plan: VariablePlan,
    expected: Expectation,
) -> BinnedVariable:
    return bin_column(run(training), name, options, plan, expected)


@stage(keep=200)
def _cross(
    run: Run,
    training: Stage[Sample],
    plan: CrossPlan,
    sides: tuple[Stage[BinnedVariable], ...],
    options: BinOptions,
) -> BinnedVariable:
    return bin_cross(run(training), plan, [run(each) for each in sides], options)


@stage(keep=16)
def _binned(
    run: Run, training: Stage[Sample], plan: BinningPlan, expected: Mapping[str, Expectation]
) -> BinnedVariables:
    sample = run(training)
    _require_both_outcomes(sample)
    names = [each.name for each in sample.data.schema.columns if can_be_binned(each, sample)]
    stages = _variables(training, plan, expected, names, sample.data.names)
    # Sorting lets go of the interpreter's lock, and in a large sample it is most of the work.
    with parallel_map(sample.rows >= THREADED_ROWS) as each_variable:
        waiting = run.progress.each(list(stages.values()), msg("Making bins"))
        return BinnedVariables(tuple(each_variable(run, waiting)))


@stage(keep=16)
def _selection(
    run: Run, training: Stage[Sample], binned: Stage[BinnedVariables], plan: SelectionPlan
) -> Selection:
    known = run(binned)
    return select(run(training), known, plan, run.progress, run(_suspects(training)))


@stage(keep=16)
def _suspects(run: Run, training: Stage[Sample]) -> Suspects:
    return find_suspects(run(training), run.progress.part(0, 0))


@stage()
def _suggestions(
    run: Run,
    training: Stage[Sample],
    binned: Stage[BinnedVariables],
    selection: Stage[Selection],
    options: BinOptions,
) -> tuple[CrossSuggestion, ...]:
    return suggest_crosses(run(training), run(binned), run(selection), options, run.progress)


@stage()
def _periods(run: Run, training: Stage[Sample]) -> Segments:
    sample = run(training)
    months = np.full(sample.rows, np.nan) if sample.months is None else sample.months
    return by_month(months, MOST_PERIODS)


@stage(keep=3)
def _workbench(
    run: Run, training: Stage[Sample], shape: Binning, periods: Stage[Segments]
) -> BinWorkbench:
    parted = run(periods)
    rows = [np.flatnonzero(parted.position == at) for at in range(len(parted.bins) - 1)]
    return BinWorkbench.of(run(training), shape, rows if len(rows) > 1 else ())


@stage(keep=3)
def _unseen_workbenches(
    run: Run, samples: Stage[Samples], shape: Binning
) -> dict[SampleKind, BinWorkbench]:
    every = run(samples).by_kind.items()
    return {k: BinWorkbench.of(each, shape) for k, each in every if k is not SampleKind.TRAINING}


def _require_both_outcomes(sample: Sample) -> None:
    if sample.rarer < FEWEST_TO_BIN:
        raise Incomplete(
            Step.TARGET,
            msg(
                "There are too few loans to learn from (bad: {bads}, good: {goods}). It takes at "
                "least {fewest} of each, and 100 or more for a scorecard to rely on.",
                bads=sample.bads,
                goods=sample.rows - sample.bads,
                fewest=FEWEST_TO_BIN,
            ),
        )
