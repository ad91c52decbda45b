"""Knock-out rules, and the swap set against today's policy."""

from scoring.card.decision import KnockOutResult
from scoring.card.policy import Cutoff, Decision, KnockOut
from scoring.core.messages import ColumnName, Message, joined, msg, plain_codes
from scoring.evaluation.cutoff_table import LoanTotals
from scoring.project.cutoff import CutoffAnalysis
from scoring.reports.blocks import Block, Cell, Field, Level, Note, Report, Table
from scoring.reports.cutoff.assumption import range_fields
from scoring.reports.cutoff.tables import (
    MONEY,
    OUTCOMES,
    money,
    outcomes,
    outcomes_shown,
    per_thousand,
)
from scoring.reports.terms import DECISIONS, quoted, titled


def rule_text(rule: KnockOut) -> Message:
    """When a rule holds."""
    parts = [
        msg(
            "{rule} (special codes aside: {codes})",
            rule=_condition(each),
            codes=plain_codes(each.codes),
        )
        if each.codes
        else _condition(each)
        for each in rule.conditions
    ]
    if rule.grade:
        parts.append(msg("the grade is {name} or worse", name=rule.grade))
    return Message("{parts}", {"parts": tuple(parts)})


def _condition(rule: KnockOut) -> Message:
    if rule.below is not None:
        return msg("{column} is below {value}", column=ColumnName(rule.column), value=rule.below)
    if rule.above is not None:
        return msg("{column} is above {value}", column=ColumnName(rule.column), value=rule.above)
    if rule.at_least is not None:
        return msg(
            "{column} is {value} or more", column=ColumnName(rule.column), value=rule.at_least
        )
    return msg(
        "{column} is {values:or}", column=ColumnName(rule.column), values=quoted(rule.categories)
    )


def broken_rules(analysis: CutoffAnalysis, rules: tuple[KnockOut, ...]) -> list[Note]:
    return [
        Note(
            msg(
                "The rule “{rule}” cannot be applied: its column or its grade is no longer "
                "there. Remove the rule, or mend the data.",
                rule=rule_text(rule),
            ),
            Level.WARNING,
        )
        for rule in rules
        if not analysis.usable((rule,))
    ]


def rules_report(analysis: CutoffAnalysis) -> Report:
    title = msg("Rules")
    if not analysis.knock_outs:
        none = msg(
            "There are no rules. A rule declines an applicant whatever the score, for being under "
            "18, say, or sends one to review, such as a large loan in a poor grade."
        )
        return Report(title, none)
    rows: list[list[Cell]] = []
    shown = outcomes_shown(analysis)
    for rule in analysis.knock_outs:
        result = KnockOutResult.REFERRED if rule.reviews else KnockOutResult.CAUGHT
        table, *ends = (each.by_rules((rule,)) for each in (analysis, *analysis.extremes))
        blank = float(table.group(KnockOutResult.UNCHECKED).all.rows)
        caught = (outcomes(table.group(result).all)[at] for at in shown)
        rates = (float(end.group(result).all.bad_rate) for end in ends)
        rows.append([rule_text(rule), DECISIONS[rule.decision], *caught, blank, *rates])
    unchecked = msg("The rule cannot be checked for these loans, so they go to review at best.")
    listed = Table(
        titled(msg("Whom the rules catch"), analysis.sample_kind),
        (
            Field(msg("Rule")),
            Field(msg("Decision")),
            *(OUTCOMES[at] for at in shown),
            Field(msg("Not checked"), ".0f", unchecked),
            *range_fields(analysis),
        ),
        rows,
    )
    together = analysis.by_rules(analysis.knock_outs)
    headline = msg(
        "Together the rules decline {declined:.1%} of the applicants, and keep another "
        "{referred:.1%} from being approved without a review.",
        declined=float(together.group(KnockOutResult.CAUGHT).all.share),
        referred=float(together.group(KnockOutResult.REFERRED).all.share),
    )
    return Report(title, headline, (*_code_warnings(analysis, analysis.knock_outs), listed))


def _swapped(analysis: CutoffAnalysis, cutoff: Cutoff) -> dict[Message, LoanTotals]:
    cutoffs = analysis.today
    kept, out = _approved_or_not(cutoffs.group(KnockOutResult.PASSES).decided(cutoff))
    gained, neither = _approved_or_not(cutoffs.group(KnockOutResult.CAUGHT).decided(cutoff))
    return {
        msg("Approved by both"): kept,
        msg("Swapped in: only by the new policy"): gained,
        msg("Swapped out: only by today's"): out,
        msg("Approved by neither"): neither,
        msg("Today's policy approves"): kept + out,
        msg("The new policy approves"): kept + gained,
    }


def swap_report(analysis: CutoffAnalysis, cutoff: Cutoff) -> Report:
    plan, cutoffs = analysis.validation.recipe.validation, analysis.today
    rules = analysis.usable(plan.today)
    named, *ends = (_swapped(each, cutoff) for each in (analysis, *analysis.extremes))
    *_, today, new = named.values()
    said = [
        msg("Today's policy declines when {rules:or}.", rules=tuple(map(rule_text, rules)))
        if rules
        else msg("Today's policy is taken to approve all these loans, since they were granted."),
        msg("An applicant sent to review counts as not approved."),
    ]
    if analysis.has_declined:
        declined = msg("Today's policy also declines those whom it did decline.")
        said[:1] = [said[0], declined] if rules else [msg("Today's policy is what was decided.")]
    if unknown := int(cutoffs.group(KnockOutResult.UNCHECKED).all.rows):
        said.append(
            msg(
                "Loans left out, since today's rules meet a blank or a special code: {loans}.",
                loans=unknown,
            )
        )
    shown = outcomes_shown(analysis)
    table = Table(
        titled(msg("Swap set"), analysis.sample_kind),
        (
            Field(msg("Applicants")),
            *(OUTCOMES[at] for at in shown),
            *MONEY[1:],
            *range_fields(analysis),
        ),
        [
            (
                n,
                *(outcomes(each)[at] for at in shown),
                *money(each, plan.pricing)[1:],
                *(float(end[n].bad_rate) for end in ends),
            )
            for n, each in named.items()
        ],
        frozenset({4, 5}),
        caption=joined(*said, per_thousand(plan.pricing)),
    )
    headline = msg(
        "Against today's policy, approvals go from {old:.1%} to {new:.1%}, their bad rate from "
        "{old_bad:.1%} to {new_bad:.1%}, and the profit per 1,000 applicants changes by "
        "{gain:+.0f}.",
        old=float(today.share),
        new=float(new.share),
        old_bad=float(today.bad_rate),
        new_bad=float(new.bad_rate),
        gain=float(new.profit(plan.pricing) - today.profit(plan.pricing)),
    )
    blocks: tuple[Block, ...] = (
        *broken_rules(analysis, plan.today),
        *_code_warnings(analysis, rules),
        *_gain_range(analysis, ends),
        table,
    )
    return Report(msg("Swap set"), headline, blocks)


def _gain_range(analysis: CutoffAnalysis, ends: list[dict[Message, LoanTotals]]) -> list[Note]:
    if not ends:
        return []
    pricing, (low, high) = analysis.validation.recipe.validation.pricing, analysis.extremes
    first, last = (
        float(new.profit(pricing) - today.profit(pricing))
        for *_, today, new in (end.values() for end in ends)
    )
    text = msg(
        "The declined's outcomes are assumed. From K = {low} to {high}, the change in profit goes "
        "from {first:+.0f} to {last:+.0f}.",
        low=low.odds,
        high=high.odds,
        first=first,
        last=last,
    )
    return [Note(text, Level.INFO)]


def _code_warnings(analysis: CutoffAnalysis, rules: tuple[KnockOut, ...]) -> list[Note]:
    return [
        Note(
            msg(
                "The rule “{rule}” also declines {codes}, which may be a code for “no record” and "
                "no real value. To set codes aside, remove the rule and add it again.",
                rule=rule_text(rule),
                codes=plain_codes(codes),
            ),
            Level.WARNING,
        )
        for rule in rules
        if (codes := analysis.codes_caught(rule))
    ]


def _approved_or_not(decided: dict[Decision, LoanTotals]) -> tuple[LoanTotals, LoanTotals]:
    return decided[Decision.APPROVE], decided[Decision.REVIEW] + decided[Decision.DECLINE]
