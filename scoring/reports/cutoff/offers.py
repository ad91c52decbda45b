"""Each grade's offer beside its break-even rate, and the whole policy against today's."""

from collections.abc import Iterator
from dataclasses import replace

from scoring.card.policy import Cutoff, OfferPlan
from scoring.core.messages import Message, joined, msg
from scoring.project.card import BROKEN_OFFERS
from scoring.project.cutoff import CutoffAnalysis
from scoring.project.offers import grade_risks, policy_profits
from scoring.reports import terms
from scoring.reports.blocks import Block, Cell, Field, Level, Note, Table
from scoring.reports.charts import Tone
from scoring.reports.cutoff.assumption import profit_fields
from scoring.reports.cutoff.tables import per_thousand
from scoring.reports.cutoff.tradeoff import objection
from scoring.reports.data.sentences import formula
from scoring.reports.terms import quoted, quoted_columns, titled

HIGHEST_AMOUNT, LONGEST_TERM = Field(msg("Highest amount"), ".0f"), Field(msg("Months"), ".0f")
RATE = Field(msg("Monthly rate"), ".2%")
BREAK_EVEN = Field(
    msg("Break-even rate"),
    ".3%",
    msg("The monthly rate at which a loan of this grade just covers its losses and your costs."),
)


def offer_blocks(analysis: CutoffAnalysis, cutoff: Cutoff) -> Iterator[Block]:
    """Nothing, where the policy makes no offers."""
    policy = analysis.validation.policy
    if not policy.offers:
        return
    if not (plan := analysis.validation.model.policy.offers):
        yield Note(BROKEN_OFFERS, Level.WARNING)
        return
    risks = grade_risks(analysis)
    even = [risks.break_even(at, each) for at, each in enumerate(policy.grade_terms)]
    rows: list[list[Cell]] = [
        [grade.name, each.highest_amount, each.longest_term, risk, each.rate, rate]
        for grade, each, risk, rate in zip(
            policy.grades, policy.grade_terms, risks.probabilities, even, strict=True
        )
    ]
    ends = {each.odds: grade_risks(each) for each in analysis.extremes}
    for at, each in enumerate(policy.grade_terms):
        rows[at] += [end.break_even(at, each) for end in ends.values()]
    ranged = (replace(BREAK_EVEN, title=msg("Break-even, K = {odds}", odds=k)) for k in ends)
    # A grade wholly below the cut-off is lent nothing, whatever its rate.
    lent = [
        0,
        *(at + 1 for at, g in enumerate(policy.grades[:-1]) if g.lowest > cutoff.decline_below),
    ]
    losing = [
        at
        for at in lent
        if risks.probabilities[at] > 0 and not policy.grade_terms[at].rate >= even[at]
    ]
    if losing:
        names = quoted([policy.grades[at].name for at in losing])
        yield Note(msg("At these rates, {names} would lose money.", names=names), Level.WARNING)
    yield Table(
        msg("Offers"),
        (
            Field(msg("Grade")),
            HIGHEST_AMOUNT,
            LONGEST_TERM,
            terms.PREDICTED,
            RATE,
            BREAK_EVEN,
            *ranged,
        ),
        rows,
        tones={(at, 4): Tone.BAD for at in losing},
        caption=joined(*offer_limits(plan), _costs(analysis)),
    )
    yield _against_today(analysis, cutoff)


def profit_note(analysis: CutoffAnalysis, cutoff: Cutoff) -> tuple[Note, ...]:
    """One line for the top of the page, where the policy makes offers."""
    if not analysis.validation.model.policy.offers:
        return ()
    today, new = policy_profits(analysis, cutoff)
    text = msg(
        "With its offers, the policy is expected to earn {new:.0f}, against {today:.0f} today.",
        new=new.profit,
        today=today.profit,
    )
    unit = per_thousand(analysis.validation.recipe.validation.pricing)
    margin = msg("The other figures go by the margin, and not by the offers.")
    return (Note(joined(text, unit, margin)),)


def policy_objection(analysis: CutoffAnalysis, cutoff: Cutoff) -> Message | None:
    """Why nobody should confirm a cut-off unawares, by the margin or by its offers."""
    pricing = analysis.validation.recipe.validation.pricing
    found = objection(analysis.cutoffs, pricing, cutoff)
    if found or not analysis.validation.model.policy.offers:
        return found
    if (profit := policy_profits(analysis, cutoff)[1].profit) >= 0:
        return None
    loses = msg("With its offers, this cut-off is expected to lose {amount:.0f}.", amount=-profit)
    return joined(loses, per_thousand(pricing))


def offer_limits(plan: OfferPlan) -> Iterator[Message]:
    if asked := [name for name in (plan.amount, plan.term) if name]:
        yield msg("An offer never exceeds {names}.", names=quoted_columns(asked))
    if plan.affordable:
        yield msg("The instalment is at most {formula}.", formula=formula(plan.affordable))


def _costs(analysis: CutoffAnalysis) -> Message:
    risks = grade_risks(analysis)
    costs = msg(
        "Funds and operations cost {cost:.2%} a month, and each loan {fixed}. A default loses "
        "{loss:.0%} of the balance. The probabilities are for {window} months.",
        cost=risks.pricing.cost_rate,
        fixed=risks.pricing.fixed_cost,
        loss=risks.pricing.loss_given_default,
        window=risks.timing.window,
    )
    if currency := risks.pricing.currency:
        costs = joined(costs, msg("Money is in {currency}.", currency=currency))
    timed = msg("The vintages say in which months loans go bad.")
    return joined(costs, timed) if risks.timing.hazard else costs


def _against_today(analysis: CutoffAnalysis, cutoff: Cutoff) -> Table:
    pricing = analysis.validation.recipe.validation.pricing
    names = msg("Today's policy"), msg("The new policy")
    money: tuple[Message, ...] = (msg("Amount"), msg("Expected loss"), msg("Profit"))
    assumed = msg(
        "It rests on the model's probabilities, over each loan's life, and on everyone who is "
        "approved taking the offer. Today's loans pay {rate:.2%} a month.",
        rate=pricing.today_rate,
    )
    ends = [policy_profits(each, cutoff) for each in analysis.extremes]
    return Table(
        titled(msg("The whole policy against today's"), analysis.sample_kind),
        (
            Field(msg("Policy")),
            terms.APPROVAL,
            *(Field(title, ".0f") for title in money),
            *profit_fields(analysis),
        ),
        [
            [
                name,
                each.approval_rate,
                each.lent,
                each.loss,
                each.profit,
                *(e.profit for e in at_ends),
            ]
            for name, each, *at_ends in zip(
                names, policy_profits(analysis, cutoff), *ends, strict=True
            )
        ],
        frozenset({1}),
        caption=joined(per_thousand(pricing), assumed),
    )
