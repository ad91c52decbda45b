"""Provisions for a scored file of open loans."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from scoring.card.offers import LONGEST_TERM
from scoring.card.prudence import PrudentRisk, prudent_risk
from scoring.core.arrays import Floats
from scoring.core.errors import UserError
from scoring.core.localiser import Localiser
from scoring.core.messages import Message, msg
from scoring.core.progress import SILENT, Progress
from scoring.data.dataset import Column, Dataset, Kind
from scoring.data.names import name_key
from scoring.data.reading import retype
from scoring.evaluation.lifetime import DefaultTiming
from scoring.evaluation.plan import ProvisionPlan
from scoring.evaluation.provisions import LoanLosses, OpenLoans, loan_losses
from scoring.population.history.classes import check_definition
from scoring.population.history.plan import BadDefinition
from scoring.project.batch import Batch, kept_apart
from scoring.project.example import EXAMPLE_PROVISIONS, OPEN_LOANS
from scoring.project.published import Published
from scoring.project.recipe import Recipe, with_value
from scoring.project.timing import vintage_timing

HIGHEST_RATE = 0.4
"""A month. Anything higher was written as a percentage, or for a year."""
HIGHEST_STRESS = 10
RATE_UNIT = msg(
    "The rate is a month's, as a fraction from 0 to {most}: 0.02 is 2% a month.", most=HIGHEST_RATE
)
BALANCE_NAMES = r"(outstanding|principal|loan)?balance|saldo(de)?(capital|actual|insoluto)?"
MONTHS_LEFT_NAMES = r"months(left|remaining)|remaining(months|term)|(meses|plazo)restantes?"
DAYS_LATE_NAMES = r"days(late|pastdue)|dpd|dias(de|en)?(mora|atraso)"


@dataclass(frozen=True, eq=False)
class Provisions:
    """A file of open loans with their losses, and all that those rest on."""

    batch: Batch
    plan: ProvisionPlan
    timing: DefaultTiming
    risk: PrudentRisk
    loans: OpenLoans
    losses: LoanLosses
    stress: float = 0
    stressed: LoanLosses | None = None
    with_declined: float | None = None
    """The total at the model's own probabilities, where those assume outcomes for the declined."""

    @property
    def currency(self) -> str:
        return self.batch.source.table[self.plan.balance].currency or self.batch.published.currency


def known_window(published: Published) -> int | None:
    """The performance window, where the model's own definition of bad gives it."""
    return published.history_rule.definition.window if published.history_rule else None


def starting_plan(batch: Batch, last: ProvisionPlan | None = None) -> ProvisionPlan:
    """The last plan or the model's. A column that this file lacks is guessed, or left unset."""
    is_example = batch.source.simulated and batch.source.name == OPEN_LOANS
    plan = last or batch.published.provisions
    plan = plan if plan and plan.balance else EXAMPLE_PROVISIONS if is_example else plan
    plan = plan or ProvisionPlan()

    table, is_first = batch.source.table, not plan.balance

    def kept(name: str, usual: str = "") -> str:
        if name and (column := table.find(name)):
            return column.name
        numbers = (each.name for each in table.columns if each.kind is Kind.NUMBER)
        alike = [each for each in numbers if usual and re.fullmatch(usual, name_key(each))]
        return alike[0] if len(alike) == 1 and (name or is_first) else ""

    return replace(
        plan,
        balance=kept(plan.balance, BALANCE_NAMES),
        months_left=kept(plan.months_left, MONTHS_LEFT_NAMES),
        days_late=kept(plan.days_late, DAYS_LATE_NAMES),
        age=kept(plan.age),
        by=kept(plan.by),
        rate_column=kept(plan.rate_column),
        window=None if known_window(batch.published) else plan.window,
    )


def with_provisions(recipe: Recipe, plan: ProvisionPlan) -> Recipe:
    """The recipe with this plan. Offers go by the same window."""
    window = plan.window or recipe.validation.pricing.window
    recipe = with_value(recipe, "validation.pricing.window", window)
    return with_value(recipe, "validation.provisions", plan)


def provide(
    batch: Batch, plan: ProvisionPlan, stress: float = 0, progress: Progress = SILENT
) -> Provisions:
    """Value every loan of the file. One that cannot be valued stops the job."""
    _check(plan, stress)
    published = batch.published
    timing = _timing(published, plan)
    risk = prudent_risk(published.model, batch.scores)
    # These loans were granted, so what is assumed of the declined is no part of their risk.
    granted = published.model.scale.probability_bad(published.baseline.as_granted(risk.total))
    own, risk = risk.probability_bad, replace(risk, probability_bad=granted)
    rows = len(risk.score)
    rate = _numbers(batch, plan.rate_column, HIGHEST_RATE) if plan.rate_column else None
    if rate is not None and (rate < 0).any():
        raise UserError(RATE_UNIT)
    months = np.ceil(_numbers(batch, plan.months_left, LONGEST_TERM))
    age = _numbers(batch, plan.age, LONGEST_TERM) if plan.age else np.zeros(rows)
    loans = OpenLoans(
        risk.probability_bad,
        # A client in credit does not lessen what the others may lose.
        np.maximum(_numbers(batch, plan.balance), 0),
        np.maximum(months, 1).astype(np.int64),
        np.full(rows, plan.rate) if rate is None else rate,
        np.maximum(age, 0).astype(np.int64),
        np.maximum(_numbers(batch, plan.days_late), 0) if plan.days_late else np.zeros(rows),
    )

    def losses(by: float, of: OpenLoans = loans) -> LoanLosses:
        return loan_losses(of, plan, timing, published.roll_risks, by, progress)

    stressed = losses(stress) if stress else None
    assumed = None
    if published.baseline.assumed_points:
        assumed = float(losses(0, replace(loans, probability_bad=own)).provision.sum())
    return Provisions(batch, plan, timing, risk, loans, losses(0), stress, stressed, assumed)


def provisions_table(
    found: Provisions,
    scored: Dataset,
    localiser: Localiser,
    titles: Mapping[str, Message] | None = None,
) -> Dataset:
    """The scored file, followed by each loan's losses. `titles` has words for their names."""
    losses = found.losses
    values = {
        "stage": losses.stage.astype(np.float64),
        "probability_used": found.risk.probability_bad,
        "loss_12_months": losses.twelve_months,
        "loss_lifetime": losses.lifetime,
        "by_table": losses.by_table,
        **({"stressed": found.stressed.provision} if found.stressed else {}),
        "provision": losses.provision,
    }
    results = tuple(
        Column(localiser.text(titles[name]) if titles else name, Kind.NUMBER, each)
        for name, each in values.items()
    )
    return Dataset((*kept_apart(scored.columns, results), *results))


def _check(plan: ProvisionPlan, stress: float) -> None:
    if not (plan.balance and plan.months_left):
        raise UserError(msg("Choose the columns that hold the balance and the months left."))
    if not 0 <= plan.rate <= HIGHEST_RATE:
        raise UserError(RATE_UNIT)
    if not all(0 <= x <= 1 for x in (plan.loss_given_default, *(e.share for e in plan.table))):
        raise UserError(msg("The loss given default and the table's shares go from 0 to 1."))
    if not 0 <= stress <= HIGHEST_STRESS:
        raise UserError(msg("The stress goes from 0 to {most}.", most=HIGHEST_STRESS))


def _timing(published: Published, plan: ProvisionPlan) -> DefaultTiming:
    window = known_window(published) or plan.window
    if window is None:
        raise UserError(
            msg(
                "Give the performance window: for how many months each of the model's loans was "
                "watched, to tell whether it went bad. A command takes it as --window."
            )
        )
    if plan.window not in (None, window):
        raise UserError(msg("This model's performance window is {window} months.", window=window))
    check_definition(BadDefinition(window=window))
    # The vintages' months are of the loan's age, and cannot be placed without it.
    if not (plan.age and published.history_rule):
        return DefaultTiming(window)
    return vintage_timing(published.history_rule.definition, published.hazard)


def _numbers(batch: Batch, name: str, highest: float = np.inf) -> Floats:
    source = batch.source
    column = source.table.with_columns(*batch.corrected)[name]
    if column.kind is Kind.DATE:
        raise UserError(msg("“{name}” holds dates, and a provision needs numbers.", name=name))
    values: Floats = retype(column, Kind.NUMBER, source.options).values
    if len(wrong := np.flatnonzero(~(values <= highest))):
        row = source.log.file_row(int(wrong[0]))
        if np.isnan(values[wrong[0]]):
            lacking = msg(
                "“{name}” has no number in row {row:d}. A provision needs it for every loan. "
                "Rows to mend: {count}.",
                name=name,
                row=row,
                count=len(wrong),
            )
            raise UserError(lacking)
        if highest == HIGHEST_RATE:
            raise UserError(RATE_UNIT)
        raise UserError(
            msg("“{name}” has over {most} months in row {row:d}.", name=name, most=highest, row=row)
        )
    return values
