"""What to set aside for a file of open loans, and the assumptions behind it."""

from collections.abc import Iterator, Sequence

import numpy as np

from scoring.core.arrays import Flags, Integers
from scoring.core.messages import ColumnName, Message, Text, joined, msg, nmsg
from scoring.data.clients import clients_in
from scoring.evaluation.lifetime import LateShare
from scoring.evaluation.plan import ProvisionPlan
from scoring.evaluation.provisions import STAGES
from scoring.evaluation.segments import by_column
from scoring.project.provisions import Provisions, known_window
from scoring.project.publish import draft
from scoring.project.recipe import Recipe
from scoring.project.stages import Run
from scoring.reports import terms
from scoring.reports.applicant.words import identity
from scoring.reports.blocks import Block, Cell, Field, Level, Note, Number, Report, Table
from scoring.reports.reading import with_left_out

TITLE = msg("Provisions")
PROVISION_WORDS = {
    "stage": msg("Stage"),
    "probability_used": msg("Probability used"),
    "loss_12_months": msg("Loss in 12 months"),
    "loss_lifetime": msg("Lifetime loss"),
    "by_table": msg("By your table"),
    "stressed": msg("Under stress"),
    "provision": msg("Provision"),
}
"""What a file of provisions says to people, in place of what it says to scripts."""
BALANCE, MONTHS_LEFT, DAYS_LATE = msg("Balance"), msg("Months left"), msg("Days late")
AGE, RATE = msg("Months on book"), msg("Monthly rate")
LOSS, WINDOW = msg("Loss given default"), msg("Performance window, in months")
OWN_TABLE, FROM_DAYS = msg("Your table by days late"), msg("From days late")
OF_BALANCE = msg("Share of the balance")
STAGE_NAMES = (msg("1: up to 30 days"), msg("2: over 30 days"), msg("3: over 90 days"))
METHOD = msg(
    "Stage 1 takes the expected loss over 12 months, stage 2 over the loan's life, and stage 3 the "
    "loss given default on the whole balance. No provision is below your table. This claims "
    "compliance with no accounting standard or regulation."
)
STRESS = msg("Raises both the odds of default and the loss given default by this share.")


def provisions_report(found: Provisions) -> Report:
    """The totals by stage, grade and any other column, and the assumptions."""
    stages = _breakdown(
        found, PROVISION_WORDS["stage"], STAGE_NAMES, found.losses.stage - STAGES[0]
    )
    blocks: list[Block] = [*(Note(each, Level.WARNING) for each in remarks(found)), stages]
    policy = found.batch.published.model.policy
    if policy.grades:
        names = [each.name for each in policy.grades]
        blocks.append(_breakdown(found, msg("Grade"), names, policy.grade_of(found.risk.score)))
    if found.plan.by:
        table = found.batch.source.table
        groups = by_column(table[found.plan.by], clients_in(table))
        labels = [terms.segment_label(groups, at) for at in range(len(groups.bins))]
        blocks.append(_breakdown(found, ColumnName(found.plan.by), labels, groups.position))
    assumed = Report(msg("Assumptions"), None, tuple(_assumptions(found)))
    return Report(TITLE, headline(found), (*blocks, assumed))


def headline(found: Provisions) -> Message:
    said = msg(
        "Set aside {total:.0f}, on a balance of {balance:.0f}.",
        total=float(found.losses.provision.sum()),
        balance=float(found.loans.balance.sum()),
    )
    if found.currency:
        said = joined(said, _in_currency(found))
    if found.stressed:
        total = float(found.stressed.provision.sum())
        said = joined(said, msg("Under stress, {total:.0f}.", total=total))
    return with_left_out(said, found.batch.source)


def remarks(found: Provisions) -> Iterator[Message]:
    """What the user should know before believing the total."""
    batch, plan = found.batch, found.plan
    yield from (*batch.findings, *batch.remarks)

    def provided(rows: Flags) -> float:
        return float(found.losses.provision[rows].sum())

    if count := int(found.risk.doubted.sum()):
        yield nmsg(
            "{n} loan has no score or a doubtful answer, which was taken at its worst. Its "
            "provision is {total:.0f}.",
            "{n} loans have no score or a doubtful answer, which was taken at its worst. Their "
            "provision is {total:.0f}.",
            count,
            total=provided(found.risk.doubted),
        )
    if count := int(found.risk.out_of_scope.sum()):
        yield nmsg(
            "{n} loan is outside the model's scope, and takes the file's highest risk. Its "
            "provision is {total:.0f}.",
            "{n} loans are outside the model's scope, and take the file's highest risk. Their "
            "provision is {total:.0f}.",
            count,
            total=provided(found.risk.out_of_scope),
        )
    if found.with_declined is not None:
        yield msg(
            "These loans count as granted like the past ones. If the score alone granted them, "
            "what is assumed of the declined makes the provision {total:.0f}.",
            total=found.with_declined,
        )
    late = (found.loans.days_late > 0) & (found.losses.stage < STAGES[-1])
    if not plan.days_late:
        yield msg("With no column of days late, every loan counts as up to date.")
    elif not batch.published.roll_risks and late.any() and not found.losses.by_table[late].any():
        yield msg(
            "A score understates a late loan's risk, and this model has no roll rates. Fill in "
            "your table by days late."
        )


def section(recipe: Recipe, run: Run) -> Report | None:
    """The model document's section, for a project that has worked out provisions."""
    published = run(draft(recipe))
    plan = published.provisions
    if not (plan and plan.balance and (window := known_window(published) or plan.window)):
        return None
    hazard = published.hazard if plan.age else ()
    return Report(TITLE, None, tuple(_plan_blocks(plan, window, hazard, published.roll_risks)))


def _breakdown(found: Provisions, what: Text, names: Sequence[Text], group: Integers) -> Table:
    losses, words = found.losses, PROVISION_WORDS
    money = {
        BALANCE: found.loans.balance,
        words["loss_12_months"]: losses.twelve_months,
        words["loss_lifetime"]: losses.lifetime,
        words["by_table"]: losses.by_table if found.plan.table else None,
        words["provision"]: losses.provision,
        words["stressed"]: found.stressed.provision if found.stressed else None,
    }.items()
    shown = [(title, values) for title, values in money if values is not None]
    sums = np.array(
        [np.bincount(group, each, len(names)) for each in (None, *(values for _, values in shown))]
    )
    rows: list[list[Cell]] = [
        [name, *line] for name, line in zip(names, sums.T.tolist(), strict=True) if line[0]
    ]
    return Table(
        msg("Provisions by “{column}”", column=what),
        (Field(what), terms.LOANS, *(Field(title, ".0f") for title, _ in shown)),
        [*rows, [msg("Total"), *sums.sum(axis=1).tolist()]],
        frozenset({len(rows)}),
        caption=_in_currency(found) if found.currency else None,
    )


def _in_currency(found: Provisions) -> Message:
    return msg("Money is in {currency}.", currency=found.currency)


def _assumptions(found: Provisions) -> Iterator[Block]:
    published, timing = found.batch.published, found.timing
    yield Note(joined(identity(published), msg("File: “{name}”.", name=found.batch.source.name)))
    yield from _plan_blocks(found.plan, timing.window, timing.hazard, published.roll_risks)
    if found.stress:
        yield Note(joined(msg("Stress: {stress:.0%}.", stress=found.stress), STRESS))


def _plan_blocks(
    plan: ProvisionPlan, window: int, hazard: Sequence[float], roll_risks: Sequence[LateShare]
) -> Iterator[Block]:
    yield Note(METHOD)
    spread = msg("By the vintages") if hazard else msg("The same risk every month")
    rows: list[list[Cell]] = [
        [BALANCE, plan.balance],
        [MONTHS_LEFT, plan.months_left],
        [DAYS_LATE, plan.days_late or msg("(no column)")],
        [AGE, plan.age or msg("(no column)")],
        [RATE, plan.rate_column or Number(plan.rate, ".2%")],
        [LOSS, Number(plan.loss_given_default, ".1%")],
        [WINDOW, window],
        [msg("When loans go bad"), spread],
    ]
    yield Table(msg("Assumptions"), (Field(msg("Assumption")), Field(msg("Value"))), rows)
    for title, share, table in (
        (OWN_TABLE, OF_BALANCE, plan.table),
        (msg("Late loans, by the roll rates"), msg("Probability of default"), roll_risks),
    ):
        if table:
            lines = [(each.from_days, each.share) for each in table]
            yield Table(title, (Field(FROM_DAYS), Field(share, ".1%")), lines)
    if hazard:
        fields = Field(AGE), Field(msg("Cumulative hazard"), ".4f")
        yield Table(spread, fields, list(enumerate(hazard, 1)))
