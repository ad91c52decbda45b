"""A score, its decision and its reasons, in words for an officer."""

import math
from collections.abc import Iterator, Sequence

from scoring.card.answers import entry_in_force
from scoring.card.applicant import Assessment
from scoring.card.decision import KnockOutResult
from scoring.card.model import Input
from scoring.card.policy import Decision
from scoring.card.remedies import Remedy
from scoring.card.warnings import RULE_CAUSES, WarningCause
from scoring.core.messages import ColumnName, Message, Text, joined, msg, nmsg
from scoring.data.dataset import Kind
from scoring.project.decisions.entry import LogEntry
from scoring.reports.applicant.points import points_table, reasons_table
from scoring.reports.applicant.remedies import remedies_block
from scoring.reports.applicant.words import (
    CONSEQUENCES,
    DECISION_TONES,
    NO_CUTOFF,
    first_offer,
    offer_text,
    range_text,
    scope_sentence,
)
from scoring.reports.blocks import Block, Figure, KeyFigures, Level, Note, Report
from scoring.reports.cutoff.rules import rule_text
from scoring.reports.terms import (
    DECISIONS,
    quoted_columns,
)


def applicant_report(
    assessment: Assessment, entry: LogEntry | None = None, found: Sequence[Remedy] | None = None
) -> Report:
    """An applicant's result, key figures first. An unfinished form has no score and no decision.

    `entry` is its record in the log, and `found` what would change it, once that is known.
    """
    blocks: list[Block] = [key_figures(assessment), *offer_notes(assessment, entry)]
    blocks += warning_notes(assessment)
    if found is not None and _decided(assessment, entry) is not Decision.APPROVE:
        blocks.append(remedies_block(assessment, found))
    if assessment.complete and assessment.reasons:
        blocks.append(reasons_table(assessment))
    blocks.append(points_table(assessment))
    return Report(msg("Applicant"), headline(assessment, entry), tuple(blocks))


def verdict(assessment: Assessment, entry: LogEntry | None) -> Figure:
    """The decision that stands: the officer's once it is recorded, and until then the model's."""
    decision = _decided(assessment, entry)
    word = DECISIONS.get(decision, math.nan)
    return Figure(msg("Decision"), word, tone=DECISION_TONES.get(decision))


def headline(assessment: Assessment, entry: LogEntry | None) -> Message:
    decision = _decided(assessment, entry)
    if decision is assessment.decision:
        return _model_says(assessment)
    if assessment.decision is Decision.REVIEW:
        return msg("{decision}, by the officer's review.", decision=DECISIONS[decision])
    return msg("{decision}, by the officer's override of the model.", decision=DECISIONS[decision])


def _decided(assessment: Assessment, entry: LogEntry | None) -> Decision:
    return entry.officer_decision.decision if entry else assessment.decision


def _range_seen(wanted: Input) -> Text:
    if wanted.lowest is None or wanted.highest is None:
        return ""
    return range_text(wanted.kind, wanted.lowest, wanted.highest)


def _model_says(assessment: Assessment) -> Message:
    if unread := [each.column for each in assessment.problems if each.cause.stops_scoring]:
        return msg("There is no score until {names} can be read.", names=quoted_columns(unread))
    if len(assessment.waiting) == len(assessment.model.inputs):
        return msg("Fill in the form to see the score and the decision.")
    if assessment.waiting:
        return nmsg(
            "{n} field is still empty. Fill it in, or say that it is unknown.",
            "{n} fields are still empty. Fill them in, or say that they are unknown.",
            len(assessment.waiting),
        )
    cutoff, score = assessment.model.policy.cutoff, assessment.score
    if cutoff is None:
        return joined(msg("The score is {score:d}.", score=score), NO_CUTOFF)
    if any(each.cause is WarningCause.KNOCK_OUT for each in assessment.problems):
        return msg("Decline: a knock-out rule applies, whatever the score.")
    low, high = cutoff.decline_below, cutoff.approve_from
    if assessment.decision is Decision.DECLINE:
        return msg("Decline: the score of {score:d} is below {low:d}.", score=score, low=low)
    if assessment.decision is Decision.APPROVE:
        return msg("Approve: the score of {score:d} is {high:d} or more.", score=score, high=high)
    if any(each.cause is WarningCause.OUT_OF_SCOPE for each in assessment.problems):
        return msg("Review: the model was not built for this kind of application.")
    if any(each.cause is WarningCause.REFERRAL for each in assessment.problems):
        return msg("Review: a rule of the policy asks for it.")
    if not low <= score < high:
        names = quoted_columns(list(dict.fromkeys(each.column for each in assessment.problems)))
        return msg("Review: the decision depends on {names}, so check that first.", names=names)
    return msg(
        "Review: the score of {score:d} is short of the {high:d} that approval takes.",
        score=score,
        high=high,
    )


def key_figures(assessment: Assessment) -> KeyFigures:
    policy = assessment.model.policy

    def shown(label: Message, value: Text | float, spec: str, meaning: Message) -> Figure:
        return Figure(label, value if assessment.complete else float("nan"), spec, meaning)

    risk = assessment.probability_bad
    figures = [
        shown(
            msg("Score"),
            float(assessment.scores.score[0]),
            ".0f",
            msg("A higher score is a better client."),
        ),
        shown(
            msg("Probability of default"),
            risk,
            ".2%" if risk < 0.01 else ".1%",
            msg("Of the loans with this score, the share that is expected to go bad."),
        ),
    ]
    if policy.grades:
        meaning = msg("The band of risk that the score falls in.")
        figures.append(shown(msg("Grade"), assessment.grade, "", meaning))
    return KeyFigures(tuple(figures))


def offer_notes(assessment: Assessment, entry: LogEntry | None) -> Iterator[Note]:
    offer = entry.offer if entry else first_offer(assessment.scores.offers)
    if assessment.complete and offer:
        approved = _decided(assessment, entry) is Decision.APPROVE
        lead = msg("Offer:") if approved else msg("Offer, if the review approves it:")
        yield Note(joined(lead, offer_text(offer)), Level.GOOD if approved else Level.INFO)


def warning_notes(assessment: Assessment) -> Iterator[Note]:
    """A field that is merely still empty raises none."""
    model = assessment.model
    for name, (small, large) in assessment.ambiguous.items():
        either = msg(
            "{column}: “{typed}” could be {small:plain} or {large:plain}. Type the one that you "
            "mean just so.",
            column=ColumnName(name),
            typed=assessment.typed[name],
            small=small,
            large=large,
        )
        yield Note(either, Level.WARNING)
    for cause in (each for each in WarningCause if each not in RULE_CAUSES.values()):
        columns = [
            each.column
            for each in assessment.problems
            if each.cause is cause
            and each.column not in assessment.ambiguous
            and (cause.stops_scoring or not assessment.awaits(each.column))
        ]
        if columns:
            named = Message("{names}", {"names": tuple(map(ColumnName, columns))})
            what = msg("{problem}.", problem=cause.about(named))
            details = _details(assessment, cause, columns)
            yield Note(joined(what, *details, CONSEQUENCES[cause]), Level.WARNING)
    for rule, results in zip(model.policy.rules, assessment.scores.rules, strict=True):
        if results[0] == KnockOutResult.CAUGHT:
            yield Note(msg("Knock-out rule: {rule}.", rule=rule_text(rule)), Level.WARNING)
        elif results[0] == KnockOutResult.REFERRED and assessment.complete:
            yield Note(msg("To review, since {rule}.", rule=rule_text(rule)), Level.WARNING)
    for wanted in assessment.unusual:
        remark = msg(
            "“{name}” is outside the range that the model was built on, {range}.",
            name=ColumnName(wanted.name),
            range=_range_seen(wanted),
        )
        check = msg("Check that it is typed correctly.")
        yield Note(joined(remark, _as_read(assessment, wanted.name), check), Level.INFO)


def _details(assessment: Assessment, cause: WarningCause, columns: list[str]) -> Iterator[Message]:
    model = assessment.model
    if cause is WarningCause.OUT_OF_SCOPE:
        yield scope_sentence(model)
    for wanted in model.inputs if cause is WarningCause.OUT_OF_RANGE else ():
        if wanted.name in columns:
            entry = entry_in_force(model, wanted)
            valid = range_text(wanted.kind, entry.lowest, entry.highest)
            if not assessment.typed[wanted.name].strip().isdecimal() or wanted.kind is Kind.DATE:
                yield _as_read(assessment, wanted.name)
            yield msg("The valid range is {range}.", range=valid)


def _as_read(assessment: Assessment, name: str) -> Message:
    """A number is given without its marks, since one of them may be the very slip."""
    typed, value = assessment.typed[name], assessment.scores.data[name].cell(0)
    if isinstance(value, float):
        return msg("“{typed}” was read as {value:plain}.", typed=typed, value=value)
    return msg("“{typed}” was read as {day:long}.", typed=typed, day=value)
