"""Why a column is in the model, or is not."""

import math
from dataclasses import replace

from scoring.core.messages import ColumnName, Message, cmsg, joined, msg, nmsg
from scoring.reports import terms
from scoring.reports.charts import Tone
from scoring.selection.verdicts import LEAKS, REDUNDANT, Selection, SelectionReason, VariableVerdict

_GRAVE = LEAKS | {
    SelectionReason.PROTECTED,
    SelectionReason.CALENDAR,
    SelectionReason.SERIAL_NUMBER,
}
_STATUSES = (
    ({SelectionReason.CHOSEN}, cmsg("verdict", "In the model")),
    ({SelectionReason.FORCED_IN}, cmsg("verdict", "Put in")),
    ({SelectionReason.FORCED_OUT}, cmsg("verdict", "Left out")),
    ({SelectionReason.PROTECTED}, cmsg("verdict", "Protected")),
    (set(LEAKS), cmsg("verdict", "Likely leak")),
    ({SelectionReason.ALL_BLANK, SelectionReason.MOSTLY_BLANK}, cmsg("verdict", "Mostly blank")),
    ({SelectionReason.CONSTANT, SelectionReason.NEARLY_CONSTANT}, cmsg("verdict", "Hardly varies")),
    (
        {SelectionReason.IDENTIFIER, SelectionReason.MOSTLY_UNIQUE, SelectionReason.SERIAL_NUMBER},
        cmsg("verdict", "Identifier"),
    ),
    ({SelectionReason.ONE_SIDED, SelectionReason.UNSPLIT}, cmsg("verdict", "Check it")),
    (
        {
            SelectionReason.ONE_BIN,
            SelectionReason.WEAK,
            SelectionReason.NOISE,
            SelectionReason.DOUBTFUL,
        },
        cmsg("verdict", "Weak"),
    ),
    ({SelectionReason.UNSTABLE}, cmsg("verdict", "Unstable")),
    (set(REDUNDANT), cmsg("verdict", "Redundant")),
    ({SelectionReason.NO_GAIN, SelectionReason.UNUSED}, cmsg("verdict", "Adds little")),
    ({SelectionReason.WRONG_SIGN}, cmsg("verdict", "Wrong sign")),
    ({SelectionReason.NO_ROOM}, cmsg("verdict", "No room")),
    (set(SelectionReason), cmsg("verdict", "Not a candidate")),
)


def reason(verdict: VariableVerdict) -> Message:
    """The reason for a verdict, as a sentence."""
    if verdict.overruled:
        objection = reason(replace(verdict, reason=verdict.overruled, overruled=None))
        return joined(msg("Put in by the analyst, despite this:"), objection)
    return _reason(verdict.reason, verdict.value, ColumnName(verdict.other))


def _reason(why: SelectionReason, value: float, other: str) -> Message:
    match why:
        case SelectionReason.CHOSEN:
            return msg("The model chose it.")
        case SelectionReason.FORCED_IN:
            return msg("Put in by the analyst.")
        case SelectionReason.FORCED_OUT:
            return msg("Left out by the analyst.")
        case SelectionReason.UNSPLIT:
            return msg(
                "It was put in, but its single bin would give everyone the same points. "
                "If it has several values, split it at the Bins step."
            )
        case SelectionReason.DEFINES_TARGET:
            return msg("It defines the target, or comes from a column that does.")
        case SelectionReason.IDENTIFIER:
            return msg("It is an identifier.")
        case SelectionReason.DATE:
            return msg("It is a date. A time span derived from it can be a variable.")
        case SelectionReason.WEIGHT:
            return msg("It is the sampling weight.")
        case SelectionReason.IGNORED:
            return msg("It is marked to be ignored.")
        case SelectionReason.PROTECTED:
            return msg("It is protected: the law may forbid its use in lending.")
        case SelectionReason.LEAK:
            return msg(
                "A likely leak: alone it has an AUC of {auc:.2f}, so it was probably recorded "
                "after the outcome.",
                auc=value,
            )
        case SelectionReason.LEAK_ZONE:
            return msg(
                "A likely leak: some of its values hold {share:.0%} of the bads and hardly any "
                "goods, so it was probably recorded after the outcome.",
                share=value,
            )
        case SelectionReason.LEAK_PAIR:
            return msg(
                "A likely leak: its ratio to “{other}” has an AUC of {auc:.2f}, so it was probably "
                "recorded after the outcome.",
                other=other,
                auc=value,
            )
        case SelectionReason.LEAK_CROSSED:
            return msg("It is made from “{other}”, a likely leak.", other=other)
        case SelectionReason.CALENDAR:
            return msg(
                "It holds years or dates, which will not come again. A time span derived from it "
                "can be a variable."
            )
        case SelectionReason.SERIAL_NUMBER:
            return msg(
                "It is a serial number: it tells when a loan came, and nothing of the client."
            )
        case SelectionReason.ALL_BLANK:
            return msg("It is blank in every row.")
        case SelectionReason.MOSTLY_BLANK:
            return msg("It is blank in {share:.1%} of the rows.", share=value)
        case SelectionReason.CONSTANT:
            return msg("It has one value only.")
        case SelectionReason.NEARLY_CONSTANT:
            return msg("Nearly constant: {share:.1%} of the rows have one value.", share=value)
        case SelectionReason.MOSTLY_UNIQUE:
            return msg(
                "Like an identifier or free text: {share:.0%} of the rows have a value of "
                "their own.",
                share=value,
            )
        case SelectionReason.ONE_SIDED:
            return msg(
                "Splitting it would leave a bin almost without goods or without bads. "
                "If it is no leak, split it by hand."
            )
        case SelectionReason.ONE_BIN:
            return msg("No split into bins of enough size separates goods from bads beyond chance.")
        case SelectionReason.WEAK:
            # Rounded down, or it might read as the very limit that it falls short of.
            return msg("Too weak: its IV is {iv:.4f}.", iv=math.floor(value * 1e4) / 1e4)
        case SelectionReason.NOISE:
            return msg(
                "Among so many candidates, chance can explain its result (p-value {p:p}).", p=value
            )
        case SelectionReason.DOUBTFUL:
            return msg(
                "Too close to chance for the logit (p-value {p:p}). The other kinds of model may "
                "use it.",
                p=value,
            )
        case SelectionReason.UNSTABLE:
            return msg("Unstable: its PSI between earlier and later loans is {psi:.2f}.", psi=value)
        case SelectionReason.CORRELATED:
            return msg(
                "It says nearly the same as “{other}” (correlation {r:.2f}).", other=other, r=value
            )
        case SelectionReason.DUPLICATE:
            return msg("It repeats “{other}”.", other=other)
        case SelectionReason.INFLATED:
            return msg(
                "Stronger variables, above all “{other}”, already say it (VIF {vif:.1f}).",
                other=other,
                vif=value,
            )
        case SelectionReason.NO_GAIN:
            return msg("It adds too little to the chosen variables (p-value {p:p}).", p=value)
        case SelectionReason.WRONG_SIGN if other:
            return msg("With it, the points of “{other}” would run backwards.", other=other)
        case SelectionReason.WRONG_SIGN:
            return msg("Beside the chosen variables, its points would run backwards.")
        case SelectionReason.UNUSED:
            return msg(
                "It adds too little, or its points and another variable's offset each other."
            )
        case SelectionReason.NO_ROOM:
            return msg("The model already has as many variables as are allowed.")


def status(verdict: VariableVerdict) -> Message:
    """The reason in a word or two."""
    return next(words for reasons, words in _STATUSES if verdict.reason in reasons)


def tone(verdict: VariableVerdict) -> Tone:
    """The colour of a verdict."""
    if verdict.reason in LEAKS or verdict.overruled in _GRAVE:
        return Tone.BAD
    return Tone.GOOD if verdict.chosen else Tone.MUTED


def selection_warnings(selection: Selection) -> tuple[Message, ...]:
    """The warnings about leaks and protected columns, left out or put in."""
    said = []
    if leaks := terms.quoted_columns(selection.names(LEAKS)):
        said.append(
            nmsg(
                "{names} is left out as a likely leak: it gives the outcome away.",
                "{names} are left out as likely leaks: they give the outcome away.",
                len(leaks),
                names=leaks,
            )
        )
    if protected := terms.quoted_columns(selection.names({SelectionReason.PROTECTED})):
        said.append(
            nmsg(
                "{names} is left out as protected.",
                "{names} are left out as protected.",
                len(protected),
                names=protected,
            )
        )
    for each in selection.verdicts:
        if each.overruled in _GRAVE or each.reason is SelectionReason.UNSPLIT:
            said.append(
                Message("“{name}”: {why}", {"name": ColumnName(each.name), "why": reason(each)})
            )
    return tuple(said)
