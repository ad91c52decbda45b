"""What only a person can tell about a variable: whether it was known, and may be used."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scoring.data import name_hints

DOMINANT_WORTH, LONE_WORTH = 0.05, 0.3
"""A variable dominates from this worth, if that is twice the next one's; or, alone, from that."""


class Doubt(StrEnum):
    """Why a variable needs the analyst's word, gravest first. `--json` prints the values."""

    LEAK = "leak"
    OUTCOME = "outcome"
    CALENDAR = "calendar"
    LENDERS_TERMS = "lenders_terms"
    AGE = "age"
    DOMINANT = "dominant"


_BY_NAME = {
    Doubt.OUTCOME: name_hints.suggests_outcome,
    Doubt.LENDERS_TERMS: name_hints.suggests_lenders_terms,
    Doubt.AGE: name_hints.suggests_age,
}


@dataclass(frozen=True)
class VariableQuestion:
    """A variable of the model for the analyst to confirm."""

    name: str
    worth: float
    """The AUC that the model loses when everyone gets this variable's average points."""
    doubts: tuple[Doubt, ...]
    """None where nothing speaks against it."""
    of_servicing: bool = False
    """Whether its name is that of something recorded as a loan is repaid."""

    @property
    def grave(self) -> bool:
        """Whether it needs an answer of its own, and not one that is given for all together."""
        servicing = self.of_servicing and Doubt.OUTCOME in self.doubts
        return Doubt.LEAK in self.doubts or len(self.doubts) > 1 or servicing


def questions_about(
    worths: Mapping[str, float], sources: Mapping[str, Sequence[str]], leaks: Collection[str]
) -> tuple[VariableQuestion, ...]:
    """One for each variable: those with doubts first, and then from the highest worth down.

    `sources` has the columns that each is computed from, whose doubts it inherits.
    """
    found = []
    for name, worth in worths.items():
        columns = (name, *sources[name])
        others = [each for other, each in worths.items() if other != name]
        holds = {doubt: any(map(hint, columns)) for doubt, hint in _BY_NAME.items()} | {
            Doubt.LEAK: any(each in leaks for each in columns),
            Doubt.CALENDAR: name_hints.suggests_calendar(name) and not sources[name],
            Doubt.DOMINANT: worth
            >= (max(DOMINANT_WORTH, 2 * max(others)) if others else LONE_WORTH),
        }
        doubts = tuple(each for each in Doubt if holds[each])
        servicing = any(map(name_hints.suggests_servicing, columns))
        found.append(VariableQuestion(name, worth, doubts, servicing))
    return tuple(sorted(found, key=lambda each: (not each.doubts, -each.worth)))
