"""Which column probably says who is bad. Which of its values is bad is never guessed."""

import re

import numpy as np

from scoring.data.dataset import Column, Dataset, Kind, Role
from scoring.data.names import name_key
from scoring.population.outcome import Outcome

FEW_VALUES = 10
ROWS_SEEN = 5000
NEARLY_ALL = 0.999
"""A column with one value in this share of the rows has too few bads to be the outcome."""
_TELLING = re.compile(
    "default|target|bad|good|malo|bueno|^mau|^bom|incumpl|impago|moroso|inadimpl|dlq|delinq|"
    "performance|creditab|outcome|resultado|objetivo|^y$|^kredit$"
)
_SUGGESTIVE = re.compile("status|estado(?!civil)|clas[se]|mora|risk|riesgo|^flag$|label|marca")
_VERDICTS = {
    **dict.fromkeys(("bad", "malo", "mau", "default", "moroso", "chargedoff"), Outcome.BAD),
    **dict.fromkeys(("good", "bueno", "bom"), Outcome.GOOD),
}


def likely_target(data: Dataset) -> str | None:
    """The name of the column that probably holds the outcome.

    By its name, the words in it, its having two values, and its standing first or last.
    """
    scores = {}
    for position, column in enumerate(data.columns):
        if score := _score(column):
            scores[column.name] = score + (position == len(data.columns) - 1) + (position == 0) / 2
    # Having two values is not enough by itself: so has every yes-or-no column.
    telling = (name for name, score in scores.items() if score > 2)
    return max(telling, key=scores.__getitem__, default=None)


def plain_meaning(value: str) -> Outcome:
    """The outcome of a value that says it in so many words. 0 and 1 could be either way round."""
    return _VERDICTS.get(name_key(value), Outcome.BLANK)


def _score(column: Column) -> float:
    if column.kind in (Kind.DATE, Kind.IDENTIFIER) or column.role is Role.PROTECTED:
        return 0
    seen = column.take(np.arange(0, len(column), 1 + len(column) // ROWS_SEEN))
    distinct, counts = np.unique(seen.values[~seen.missing], return_counts=True)
    if not 2 <= len(distinct) <= FEW_VALUES or counts.max() > NEARLY_ALL * counts.sum():
        return 0
    name = name_key(column.name)
    words = {name_key(column.labels[code]) for code in distinct} if column.kind.is_text else set()
    return (
        4 * bool(_TELLING.search(name))
        + 1.75 * bool(_SUGGESTIVE.search(name))
        + 4 * bool(words & _VERDICTS.keys())
        + 2 * (len(distinct) == 2)
    )
