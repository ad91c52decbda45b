"""The preparation of the data, in words."""

from datetime import date, timedelta
from itertools import zip_longest

from scoring.core.messages import ColumnName, Message, Text, cmsg, joined, msg, plain_codes, some
from scoring.data.dataset import EPOCH, Kind
from scoring.data.derived import Derived, Operation
from scoring.data.filters import Condition, Filter
from scoring.data.formula import Formula, divisors, formula_text, parts
from scoring.data.join import JoinResult
from scoring.data.join_rule import JoinRule, RepeatedKeys
from scoring.data.plan import Join

OPERATIONS = {
    Operation.FORMULA: msg("Formula"),
    Operation.MONTHS: msg("Months between two dates"),
    Operation.YEARS: msg("Age, or years between two dates"),
}
CONDITIONS = {
    Condition.AT_LEAST: msg("is at least"),
    Condition.ABOVE: msg("is above"),
    Condition.AT_MOST: msg("is at most"),
    Condition.BELOW: msg("is below"),
    Condition.BETWEEN: msg("is between"),
    Condition.ONE_OF: cmsg("filter", "is"),
    Condition.NONE_OF: cmsg("filter", "is not"),
    Condition.PRESENT: msg("is not blank"),
    Condition.BLANK: msg("is blank"),
    Condition.FIRST_OF_VALUE: msg("has a value for the first time"),
}
DATE_CONDITIONS = CONDITIONS | {
    Condition.AT_LEAST: msg("is on or after"),
    Condition.ABOVE: msg("is after"),
    Condition.AT_MOST: msg("is on or before"),
    Condition.BELOW: msg("is before"),
}
REPEATED = {
    RepeatedKeys.REFUSE: msg("Stop, unless they are copies"),
    RepeatedKeys.FIRST: msg("Take the first row"),
    RepeatedKeys.LAST: msg("Take the last row"),
    RepeatedKeys.AGREED: msg("Take what they agree on"),
    RepeatedKeys.SUMMARY: msg("Summarise them"),
}


def brief(value: float) -> float:
    """A number to six significant digits, or to the whole units of a larger amount."""
    return float(round(value)) if abs(value) >= 1e5 else float(f"{value:.6g}")


def shown(value: float, kind: Kind) -> float | date:
    """A column's value as a reader sees it: a number, or a date."""
    return EPOCH + timedelta(days=value) if kind is Kind.DATE else value


def formula(variable: Derived) -> Text:
    """A derived variable's formula, in words or signs."""
    if (arithmetic := variable.formula) is not None:
        return _arithmetic(arithmetic)
    first, second = variable.operands
    if variable.operation is Operation.MONTHS:
        return msg("whole months from {first} to {second}", first=first, second=second)
    return msg("whole years from {first} to {second}", first=first, second=second)


def _arithmetic(formula: Formula) -> Message:
    """A formula whose numbers are left for the reader's region to write."""
    numbers = [each for each in parts(formula) if isinstance(each, float)]
    between = formula_text(formula, number=lambda _: "\0").split("\0")
    pieces = [piece for pair in zip_longest(between, numbers, fillvalue="") for piece in pair]
    params = {f"piece{at}": piece for at, piece in enumerate(pieces)}
    return Message("".join(f"{{{key}:plain}}" for key in params), params)


def blanks_of(variable: Derived) -> Message:
    """The sentence that says when a derived variable has no value."""
    causes: list[Message] = [msg("an input is blank")]
    if (arithmetic := variable.formula) is not None:
        causes += [msg("{name} is zero", name=_arithmetic(each)) for each in divisors(arithmetic)]
    causes += [
        msg("{name} is {codes:or}", name=name, codes=plain_codes(codes))
        for name, codes in variable.codes.items()
    ]
    return msg("Blank where {causes:or}.", causes=tuple(causes))


def filter_text(rule: Filter) -> Message:
    """The sentence that says which rows a filter keeps."""
    if rule.condition is Condition.FIRST_COPY:
        return msg("The row is no copy of an earlier one")
    test = (DATE_CONDITIONS if rule.kind is Kind.DATE else CONDITIONS)[rule.condition]
    parts = {"name": ColumnName(rule.column), "test": test}
    if not rule.condition.takes_values:
        return msg("{name} {test}", **parts)
    values = some([*(shown(number, rule.kind) for number in rule.numbers), *rule.labels])
    if rule.condition is Condition.BETWEEN:
        text = msg("{name} {test} {values}", values=values, **parts)
    else:
        text = msg("{name} {test} {values:or}", values=values, **parts)
    return msg("{condition} (blanks stay)", condition=text) if rule.keep_blank else text


def explained_filter(rule: Filter) -> Message:
    """A filter's condition, and the analyst's reason for it if there is one."""
    if not rule.reason:
        return filter_text(rule)
    return msg("{condition}. Reason: {reason}", condition=filter_text(rule), reason=rule.reason)


def keys_text(rule: JoinRule) -> tuple[str, ...]:
    """Each key of a join, as `ours = theirs` where the names differ."""
    return tuple(
        key.ours if key.ours == key.theirs else f"{key.ours} = {key.theirs}" for key in rule.keys
    )


def match_sentence(join: Join, result: JoinResult) -> Message:
    """The sentence that says how many loans a join matched."""
    text = msg(
        "Loans with a match in {name}: {matched} of {rows} ({share:.1%}).",
        name=join.source.name,
        matched=int(result.matched.sum()),
        rows=len(result.rows),
        share=float(result.matched.mean()),
    )
    several = msg("Loans with several rows there: {count}.", count=result.repeated)
    return joined(text, several, repeated_text(join.rule)) if result.repeated else text


def repeated_text(rule: JoinRule) -> Message:
    """What a loan gets where several rows have its key."""
    if rule.repeated is RepeatedKeys.SUMMARY:
        return msg(
            "The rows of a key are counted. Their numbers give a sum, a mean, a minimum and a "
            "maximum, without special codes; their dates the first and the last; and their text "
            "what they agree on."
        )
    if rule.repeated is RepeatedKeys.REFUSE:
        return msg("The rows of a key are copies of one another, so one of them is taken.")
    if rule.repeated is RepeatedKeys.AGREED:
        return msg("Where the rows of a key differ in a column, the loan gets a blank in it.")
    first = rule.repeated is RepeatedKeys.FIRST
    if rule.order is None:
        if first:
            return msg("Of the rows of a key, the first in the file is taken.")
        return msg("Of the rows of a key, the last in the file is taken.")
    if first:
        return msg("Of the rows of a key, that with the lowest {name} is taken.", name=rule.order)
    return msg("Of the rows of a key, that with the highest {name} is taken.", name=rule.order)


def suggested_name(variable: Derived) -> Message:
    """A name for a derived variable, free of signs and spaces so that it suits a database."""
    operands = variable.operands
    names = {"first": operands[0], "second": operands[-1]}
    return {
        Operation.FORMULA: msg("formula_{first}", first=operands[0]),
        Operation.RATIO: msg("{first}_over_{second}", **names),
        Operation.DIFFERENCE: msg("{first}_minus_{second}", **names),
        Operation.SUM: msg("sum_{first}_{last}", first=operands[0], last=operands[-1]),
        Operation.MONTHS: msg("months_since_{first}", first=operands[0]),
        Operation.YEARS: msg("years_since_{first}", first=operands[0]),
    }[variable.operation]
