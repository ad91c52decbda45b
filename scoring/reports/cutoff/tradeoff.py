"""What each cut-off would approve, lose and earn, and where the present one stands."""

from dataclasses import replace

import numpy as np

from scoring.card.policy import Cutoff, Decision
from scoring.core.messages import Message, joined, msg
from scoring.evaluation.cutoff_table import CutoffTable
from scoring.evaluation.plan import Pricing
from scoring.project.cutoff import CutoffAnalysis
from scoring.project.validation.model_validation import ModelValidation
from scoring.reports import terms
from scoring.reports.blocks import Field, KeyFigures, Level, Note
from scoring.reports.charts import Axis, Chart, Line, Tone
from scoring.reports.cutoff.assumption import range_fields
from scoring.reports.cutoff.tables import LOSS, PROFIT, per_thousand, policy_text
from scoring.reports.declined import assumption_sentence
from scoring.reports.terms import APPROVED_BAD_RATE, figure, thinned, titled

EDGE = Tone.NEUTRAL
HEADROOM = 1.2
"""Room above the curves for the names of the bands."""
FEWEST_APPROVED = 20
"""Among fewer loans, a single bad one would make the curve of the bad rate leap."""
LAPSED = msg(
    "The scores have changed since the cut-off was confirmed, so it no longer applies. There are "
    "no decisions until a cut-off is confirmed again."
)
UNCONFIRMED = msg("No cut-off is confirmed for this model, so it gives scores but no decisions.")
GRANTED_ONLY = msg(
    "These figures describe applicants like those who were granted loans. To describe everyone "
    "who applies, add the declined applicants under Target."
)
REVIEWED = Field(
    msg("To review"), ".1%", msg("The share of applicants left for a person to decide.")
)


def whom(analysis: CutoffAnalysis) -> Message:
    """Whom the figures describe."""
    if not analysis.has_declined:
        return GRANTED_ONLY
    everyone = msg("These figures describe everyone who applied.")
    return joined(everyone, assumption_sentence(analysis.validation.recipe.declined.assumption))


def key_figures(cutoffs: CutoffTable, pricing: Pricing, cutoff: Cutoff) -> KeyFigures:
    decided = cutoffs.decided(cutoff)
    approved = decided[Decision.APPROVE]

    def money(field: Field) -> Field:
        unit = msg("{currency} per 1,000 applicants", currency=pricing.currency)
        unit = unit if pricing.currency else msg("per 1,000 applicants")
        return replace(field, title=Message("{name}, {unit}", {"name": field.title, "unit": unit}))

    values = {
        terms.APPROVAL: approved.share,
        REVIEWED: decided[Decision.REVIEW].share,
        APPROVED_BAD_RATE: approved.bad_rate,
    }
    amounts = ((money(LOSS), approved.loss(pricing)), (money(PROFIT), approved.profit(pricing)))
    return KeyFigures(
        tuple(figure(field, float(value)) for field, value in (*values.items(), *amounts))
    )


def headline(cutoffs: CutoffTable, cutoff: Cutoff) -> Message:
    approved = cutoffs.decided(cutoff)[Decision.APPROVE]
    if not approved.rows:
        return msg(
            "From a score of {score:d}, nobody would be approved.", score=cutoff.approve_from
        )
    if cutoffs.all.assumed_rows:
        return msg(
            "Of all applicants, {share:.0%} are approved from {score:d}, with an assumed bad rate "
            "of {bad:.1%} instead of {before:.1%}.",
            score=cutoff.approve_from,
            share=float(approved.share),
            bad=float(approved.bad_rate),
            before=float(cutoffs.all.bad_rate),
        )
    return msg(
        "Of applicants like those granted loans, {share:.0%} are approved from {score:d}, with a "
        "bad rate of {bad:.1%} instead of {before:.1%}.",
        score=cutoff.approve_from,
        share=float(approved.share),
        bad=float(approved.bad_rate),
        before=float(cutoffs.all.bad_rate),
    )


def confirmation_note(validation: ModelValidation, cutoffs: CutoffTable, cutoff: Cutoff) -> Note:
    """A note on whether the cut-off on show is the one that decides loans."""
    in_force = validation.policy.cutoff
    if in_force == cutoff:
        return Note(msg("Confirmed: {policy}.", policy=policy_text(cutoff)), Level.GOOD)
    if in_force:
        trying = msg(
            "This is only a trial. Decisions still follow the confirmed cut-off: {policy}.",
            policy=policy_text(in_force),
        )
        return Note(trying, Level.WARNING)
    if validation.recipe.policy.cutoff:
        return Note(LAPSED, Level.WARNING)
    if cutoff == validation.suggested_cutoff:
        pricing = validation.recipe.validation.pricing
        if pricing.is_known and not objection(cutoffs, pricing, cutoff):
            paying = msg(
                "Only a suggestion: the score from which a loan pays. Confirm it to use it."
            )
            return Note(paying, Level.INFO)
        suggestion = msg(
            "Only a suggestion, where KS peaks in training. No decisions until you confirm one."
        )
        if not pricing.is_known:
            suggestion = joined(
                suggestion, msg("Give your margin and loss, and it follows profit.")
            )
        if cutoffs.decided(cutoff)[Decision.APPROVE].profit(pricing) < cutoffs.all.profit(pricing):
            costly = msg("At this margin and loss, approving everyone would earn more.")
            return Note(joined(suggestion, costly), Level.WARNING)
        return Note(suggestion, Level.INFO)
    return Note(UNCONFIRMED, Level.INFO)


def objection(cutoffs: CutoffTable, pricing: Pricing, cutoff: Cutoff) -> Message | None:
    """Why nobody should confirm a cut-off unawares: it approves nobody, or loses money."""
    approved = cutoffs.decided(cutoff)[Decision.APPROVE]
    if not approved.rows:
        return headline(cutoffs, cutoff)
    if (profit := float(approved.profit(pricing))) >= 0:
        return None
    loses = msg(
        "If a good loan earns {margin:.1%} of its amount and a bad one loses {loss:.1%}, as set "
        "under Policy, this cut-off loses {amount:.0f}.",
        margin=pricing.margin,
        loss=pricing.loss_given_default,
        amount=-profit,
    )
    examples = msg("That margin and that loss are only examples, until you give your own.")
    return joined(loses, per_thousand(pricing), *([] if pricing.is_known else [examples]))


def tradeoff_chart(analysis: CutoffAnalysis, cutoff: Cutoff) -> Chart:
    cutoffs, pricing = analysis.cutoffs, analysis.validation.recipe.validation.pricing
    drawn = thinned(len(cutoffs.scores_to_try))
    x, approved = cutoffs.scores_to_try[drawn], cutoffs.approved
    profit, loss = approved.profit(pricing)[drawn], approved.loss(pricing)[drawn]
    least, most = float(profit.min()), max(profit.max(), loss.max(), 1.0)
    bad_rate, *ends = (
        np.where(approved.rows >= FEWEST_APPROVED, each.cutoffs.approved.bad_rate, np.nan)[drawn]
        for each in (analysis, *analysis.extremes)
    )
    reach = np.concatenate([x, [cutoff.decline_below, cutoff.approve_from]])
    return Chart(
        titled(msg("What each cut-off would give"), analysis.sample_kind),
        Axis(msg("Lowest score approved"), "d", limits=(reach.min(), reach.max())),
        Axis(msg("Rate"), ".0%", limits=(0, HEADROOM)),
        (
            Line(terms.APPROVAL.title, x, approved.share[drawn], Tone.GOOD),
            Line(APPROVED_BAD_RATE.title, x, bad_rate, Tone.BAD),
            *(
                Line(field.title, x, end, Tone.BAD, dashed=True, width=1)
                for field, end in zip(range_fields(analysis), ends, strict=True)
            ),
            Line(PROFIT.title, x, profit, 1, right_axis=True),
            Line(LOSS.title, x, loss, 2, dashed=True, right_axis=True),
            *_edges(cutoff, (least, most)),
        ),
        Axis(msg("Money per 1,000 applicants"), ".0f", limits=(least, most)),
        wide=True,
        caption=joined(whom(analysis), per_thousand(pricing)),
        panels=True,
    )


def _edges(cutoff: Cutoff, money: tuple[float, float]) -> list[Line]:
    """Named in the legend, since labels on two edges that lie close would run together."""
    low, high = cutoff.decline_below, cutoff.approve_from
    named = {low: msg("Review from {score:d}", score=low)}
    named[high] = msg("Approve from {score:d}", score=high)
    upper = [
        Line(name, (score, score), (0, HEADROOM), EDGE, dashed=score < high, width=1.2)
        for score, name in named.items()
    ]
    return [*upper, *(replace(each, name="", y=money, right_axis=True) for each in upper)]
