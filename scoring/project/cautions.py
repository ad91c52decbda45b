"""What to ask about the bad rate once the target is defined, and what each answer changes."""

from dataclasses import dataclass, replace

import numpy as np

from scoring.data.dataset import Kind, Role
from scoring.data.filters import Condition, Filter
from scoring.population.cautions import (
    ImmatureMonths,
    immature_months,
    oversampled_bad_rate,
    possible_weights,
)
from scoring.population.monthly_counts import monthly_counts
from scoring.population.months import first_day
from scoring.population.plan import FlagTarget
from scoring.population.population import missing_class
from scoring.project.population import labelled, population
from scoring.project.recipe import Recipe, with_value
from scoring.project.stages import Run

SAME_RATE = 0.03
"""Once the loans' bad rate has moved further than this, it is asked about again."""


@dataclass(frozen=True)
class TargetCautions:
    """The reasons to doubt that the loans' bad rate is the portfolio's."""

    weight: str | None = None
    """A column that may be the sampling weight, and has not been given a role by hand."""
    immature: ImmatureMonths | None = None
    oversampled: float | None = None
    """The bad rate, if it looks too high, and has been neither corrected nor vouched for."""


def target_cautions(recipe: Recipe, run: Run) -> TargetCautions:
    """The cautions that the analyst has not yet answered."""
    if missing_class(run(labelled(recipe)).waterfall):
        return TargetCautions()
    assert recipe.data
    loans = run(population(recipe))
    every = loans.take(np.arange(len(loans.rows)))
    # A history's own window already sets the young loans aside.
    months = monthly_counts(loans) if isinstance(recipe.target, FlagTarget) else None
    immature, vouched = immature_months(months) if months else None, recipe.mature_through
    rate = oversampled_bad_rate(every) if recipe.sampling.true_bad_rate is None else None
    return TargetCautions(
        next((name for name in possible_weights(every) if name not in recipe.data.roles), None),
        immature if immature and (vouched is None or immature.last > vouched) else None,
        rate if rate and abs(rate - (recipe.vouched_bad_rate or 0)) > SAME_RATE else None,
    )


def without_months_from(recipe: Recipe, first: int, reason: str, run: Run) -> Recipe:
    """The recipe with a filter that sets aside the loans of this month and later."""
    assert recipe.data
    (date,) = run(labelled(recipe)).data.with_role(Role.DATE)
    rule = Filter(
        Condition.BELOW,
        date.name,
        Kind.DATE,
        (float(first_day(first)),),
        scope=False,
        reason=reason,
    )
    filtered = with_value(recipe, "data.filters", (*recipe.data.filters, rule))
    if (cut := recipe.sampling.out_of_time_from) is not None and cut >= first:
        return replace(filtered, sampling=replace(recipe.sampling, out_of_time_from=None))
    return filtered
