"""The answer to "can I use this model?", and what each failed check found, in words."""

import math
from dataclasses import replace

from scoring.core.messages import Message, Text, joined, msg, nmsg
from scoring.evaluation.checklist import Check, CheckTopic
from scoring.population.sample import SampleKind
from scoring.project.cautions import TargetCautions
from scoring.project.validation.usability import DISQUALIFYING, Usability, Usable
from scoring.reports.blocks import Level, Note
from scoring.reports.target.cautions import immature_warning, oversampling_question, weight_question
from scoring.reports.terms import WHERE, quoted_columns

ANSWERS = {
    Usable.YES: msg("Can I use this model? Yes: no check speaks against it."),
    Usable.WITH_CARE: msg("Can I use this model? Yes, with care."),
    Usable.NOT_YET: msg("Can I use this model? Not yet: answer the open questions first."),
    Usable.NO: msg("Can I use this model? No, not as it stands."),
}
CALIBRATION = (CheckTopic.LEVEL, CheckTopic.BANDS, CheckTopic.SLOPE)
SENSE = tuple(each for each in DISQUALIFYING if each is not CheckTopic.SEPARATION)


def answer_note(usability: Usability, most: int = 1, *, plain: bool = False) -> Note:
    """The answer, with its gravest findings and a count of the others."""
    found = plain_findings(usability) if plain else findings(usability)
    said = [ANSWERS[usability.answer], *found[:most]]
    if rest := len(found[most:]):
        said.append(
            nmsg("Validation has {n} more finding.", "Validation has {n} more findings.", rest)
        )
    return Note(joined(*said), Level.WARNING if found else Level.GOOD)


def answer_notes(usability: Usability) -> list[Note]:
    """The answer with its gravest finding, and then each of the others."""
    found = findings(usability)
    first = Note(
        joined(ANSWERS[usability.answer], *found[:1]), Level.WARNING if found else Level.GOOD
    )
    return [first, *(Note(each, Level.WARNING) for each in found[1:])]


def findings(usability: Usability) -> list[Message]:
    """What each check that needs attention found, the gravest first."""
    found = [(each.topic, _finding(each, usability.cautions)) for each in usability.flagged]
    said = [text for topic, text in found if topic not in CALIBRATION]
    if astray := [text for topic, text in found if topic in CALIBRATION]:
        advice = msg("The probabilities should not be used for prices or provisions as they are.")
        said.append(joined(*astray, advice))
    return said


def plain_findings(usability: Usability, *, questions: bool = True) -> list[Message]:
    """The findings with no statistical term, each said once. `questions` keeps the open ones."""
    flagged = [c for c in usability.flagged if questions or c.topic is not CheckTopic.QUESTIONS]
    senseless = dict.fromkeys(name for c in flagged if c.topic in SENSE for name in c.names)
    said = (
        _plain_finding(replace(each, names=tuple(senseless)) if each.topic in SENSE else each)
        or _finding(each, usability.cautions)
        for each in flagged
    )
    return list({each.template: each for each in said}.values())


def _plain_finding(check: Check) -> Message | None:
    """None where the analyst's words are plain already."""
    value, names = float(check.value), quoted_columns(check.names)
    senseless = msg(
        "The points for {names} make no sense as they are: they are erratic, rest on very few "
        "loans, or favour the worse payers. Take that out, or have an analyst mend it.",
        names=names,
    )
    astray = msg(
        "At some scores, more or fewer loans go bad than the model promises. Do not set prices or "
        "provisions by them."
    )
    return {
        **dict.fromkeys(SENSE, senseless),
        **dict.fromkeys(CALIBRATION, astray),
        CheckTopic.TRAINING_BADS: msg(
            "It had only {value:.0f} bad loans to learn from, where {limit:.0f} are wanted. More "
            "loans would make it steadier.",
            value=value,
            limit=check.limit,
        ),
        CheckTopic.BADS_PER_VARIABLE: msg("It uses too many columns for so few bad loans."),
        CheckTopic.TEST_BADS: msg(
            "It was not tested on enough bad loans that it had not seen, so its figures may be "
            "luck."
        ),
        CheckTopic.SEPARATION: msg(
            "It tells good loans from bad ones too poorly. Your data may lack what sets them apart."
        ),
        CheckTopic.OVERFITTING: msg(
            "It does worse on new loans than on those that it learned from. Expect what it did on "
            "the new ones."
        ),
        CheckTopic.DECAY: msg("It does worse on the latest loans, so it may age quickly."),
        CheckTopic.SCORE_PSI: msg("The loans that it was tested on score unlike the others."),
        CheckTopic.VARIABLE_PSI: msg(
            "The loans that it was tested on differ from the others in {names}.", names=names
        ),
        CheckTopic.APPROVAL_RATIO: msg(
            "By {names}, one group is approved only {value:.0%} as often as another, which may be "
            "unfair or unlawful. This changes with the cut-off: see Fairness, under Policy.",
            names=names,
            value=value,
        ),
    }.get(check.topic)


def _finding(check: Check, cautions: TargetCautions) -> Message:
    """What a failed check found, and what to do about it."""
    where: Text = WHERE[check.sample_kind] if check.sample_kind else ""
    facts = {
        "value": float(check.value),
        "limit": check.limit,
        "where": where,
        "names": quoted_columns(check.names),
    }
    match check.topic:
        case CheckTopic.TRAINING_BADS:
            return msg(
                "Too few bads to learn from: {value:.0f}, where {limit:.0f} are wanted. "
                "More loans would make the points steadier.",
                **facts,
            )
        case CheckTopic.BADS_PER_VARIABLE:
            return msg(
                "Too many variables for so few bads: {value:.1f} bads for each, where "
                "{limit:.0f} are wanted.",
                **facts,
            )
        case CheckTopic.TEST_BADS if check.sample_kind is None:
            return msg(
                "The model has not been tested on loans that it did not learn from, so its "
                "figures flatter it. It needs a hold-out sample or cross-validation."
            )
        case CheckTopic.TEST_BADS:
            return msg(
                "Too few bads to test on: {value:.0f} {where}, where {limit:.0f} are wanted. "
                "The figures are largely noise.",
                **facts,
            )
        case CheckTopic.SEPARATION if math.isnan(check.value):
            return msg("The AUC cannot be measured without both goods and bads.")
        case CheckTopic.SEPARATION:
            return msg(
                "The AUC is {value:.3f} {where}, below the limit of {limit:.2f}. The data may "
                "lack what tells goods from bads.",
                **facts,
            )
        case CheckTopic.OVERFITTING:
            return msg(
                "The model overfits: its AUC is {value:.3f} lower {where} than in training. "
                "Expect the lower figure. Prefer a simpler model only if it does as well there.",
                **facts,
            )
        case CheckTopic.DECAY:
            return msg(
                "The AUC is {value:.3f} lower on later loans than in training. The model may "
                "age quickly.",
                **facts,
            )
        case CheckTopic.SIGNS:
            return msg(
                "Wrong sign: the bads get more points than the goods, on average, from {names}.",
                **facts,
            )
        case CheckTopic.SCORE_PSI:
            return msg("The scores have shifted {where} (PSI {psi:.3f}).", psi=check.value, **facts)
        case CheckTopic.VARIABLE_PSI:
            return msg("The applicants have changed {where} in {names}.", **facts)
        case CheckTopic.LEVEL:
            observed, predicted = check.rates
            found = msg(
                "The bad rate {where} is {observed:.1%}, where the model predicts {predicted:.1%}.",
                observed=observed,
                predicted=predicted,
                **facts,
            )
            if check.sample_kind is SampleKind.OUT_OF_TIME and observed < predicted:
                return joined(found, msg("The latest loans may not have had time to go bad."))
            return found
        case CheckTopic.BANDS:
            return nmsg(
                "In one decile the bad rate is far from its prediction {where}.",
                "In {n} deciles the bad rate is far from its prediction {where}.",
                int(check.value),
                where=where,
            )
        case CheckTopic.SLOPE if check.slope < 1:
            return msg(
                "The calibration slope is {slope:.2f} {where}: risks differ less than the scores "
                "claim.",
                slope=check.slope,
                where=where,
            )
        case CheckTopic.SLOPE:
            return msg(
                "The calibration slope is {slope:.2f} {where}: risks differ more than the scores "
                "claim.",
                slope=check.slope,
                where=where,
            )
        case CheckTopic.THIN_LINES:
            return nmsg(
                "One line has points that rest on very few loans, in {names}. Merge it under Bins.",
                "{n} lines have points that rest on very few loans, in {names}. Merge them under "
                "Bins.",
                int(check.value),
                **facts,
            )
        case CheckTopic.SPIKES:
            return msg(
                "The points spike or zigzag in {names}: like applicants get very unlike scores. "
                "Set a trend, or merge lines, under Bins.",
                **facts,
            )
        case CheckTopic.DIRECTION:
            return msg(
                "The points go against the direction that the dictionary expects in {names}.",
                **facts,
            )
        case CheckTopic.REVERSAL:
            return msg(
                "Lines with more points have more bads {where}, beyond chance, in {names}.", **facts
            )
        case CheckTopic.APPROVAL_RATIO:
            return msg(
                "By {names}, one group is approved at {value:.2f} times the rate of another, below "
                "the limit of {limit:.2f}. Find out why before you use this cut-off.",
                **facts,
            )
        case CheckTopic.QUESTIONS:
            return _questions(check, cautions)


def _questions(check: Check, cautions: TargetCautions) -> Message:
    said = []
    if check.names:
        names = quoted_columns(check.names)
        said.append(msg("Confirm as known at application, and fit for use: {names}.", names=names))
    if cautions.weight:
        said.append(weight_question(cautions.weight))
    if cautions.immature:
        said.append(immature_warning(cautions.immature))
    if cautions.oversampled:
        said.append(oversampling_question(cautions.oversampled))
    return joined(*said)
