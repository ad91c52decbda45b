"""Every decision of the user, as one frozen value."""

from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from scoring.binning.plan import BinningPlan
from scoring.card.dictionary import Dictionary
from scoring.card.points import Adjustment
from scoring.card.policy import Policy
from scoring.card.scale import Scale
from scoring.data.derived import Derived
from scoring.data.plan import DataPlan, Join
from scoring.data.source import Source
from scoring.evaluation.plan import ValidationPlan
from scoring.models.plan import ModelPlan
from scoring.population.plan import DeclinedPlan, FlagTarget, Inference, Sampling, TargetDefinition
from scoring.project.governance import Governance
from scoring.project.published import Published
from scoring.selection.plan import SelectionPlan

T = TypeVar("T")


@dataclass(frozen=True)
class Recipe:
    """Every decision of the user, with the imported tables: undo is just the previous recipe."""

    name: str = ""
    data: DataPlan | None = None
    target: TargetDefinition | None = None
    sampling: Sampling = field(default_factory=Sampling)
    binning: BinningPlan = field(default_factory=BinningPlan)
    selection: SelectionPlan = field(default_factory=SelectionPlan)
    models: ModelPlan = field(default_factory=ModelPlan)
    validation: ValidationPlan = field(default_factory=ValidationPlan)
    scale: Scale = field(default_factory=Scale)
    adjustments: tuple[Adjustment, ...] = ()
    policy: Policy = field(default_factory=Policy)
    dictionary: Dictionary = field(default_factory=dict)
    confirmed: frozenset[str] = frozenset()
    """The variables that the analyst says were known at application, and may be used."""
    mature_through: int | None = None
    """The last month whose loans, the analyst says, have had time to go bad."""
    vouched_bad_rate: float | None = None
    """The loans' bad rate when the analyst said that it is the portfolio's too."""
    governance: Governance = field(default_factory=Governance)
    frozen: tuple[Published, ...] = ()
    """Earlier models, kept to compare with, the oldest first."""
    declined: DeclinedPlan = field(default_factory=DeclinedPlan)

    @property
    def has_declined(self) -> bool:
        in_target = isinstance(self.target, FlagTarget) and bool(self.target.declined)
        return in_target or self.declined.source is not None

    @property
    def infers_declined(self) -> bool:
        """Whether assumed outcomes reach the models, and not only the policy's rates."""
        return self.has_declined and self.declined.assumption.method is not Inference.NONE

    @property
    def simulated(self) -> bool:
        return self.data is not None and self.data.source.simulated

    @property
    def binning_with_codes(self) -> BinningPlan:
        """The plan with the dictionary's special codes, wherever the Bins page has set none."""
        declared = {
            name: replace(self.binning.of(name), codes=tuple(sorted(numbers)))
            for name, entry in self.dictionary.items()
            if (numbers := [c.code for c in entry.codes if not isinstance(c.code, str)])
            and self.binning.of(name).codes is None
        }
        return replace(self.binning, variables={**self.binning.variables, **declared})

    @property
    def data_with_codes(self) -> DataPlan | None:
        """The plan with the dictionary's special codes kept out of formulas and summaries."""
        declared = {n: {c.code for c in e.codes} for n, e in self.dictionary.items() if e.codes}
        if self.data is None or not declared:
            return self.data

        def merged(name: str, codes: tuple[float, ...]) -> tuple[float, ...]:
            return tuple(sorted({*codes, *declared.get(name, ())}))

        def coded(variable: Derived) -> Derived:
            found = (
                (name, merged(name, variable.codes.get(name, ()))) for name in variable.operands
            )
            return replace(variable, codes={name: codes for name, codes in found if codes})

        def summarised(join: Join) -> Join:
            columns = (
                replace(each, codes=merged(each.column, each.codes)) if each.summary else each
                for each in join.rule.columns
            )
            return replace(join, rule=replace(join.rule, columns=tuple(columns)))

        derived, joins = map(coded, self.data.derived), map(summarised, self.data.joins)
        return replace(self.data, derived=tuple(derived), joins=tuple(joins))


def source_paths(part: object) -> Iterator[Path]:
    """The files that the tables anywhere in a recipe were read from."""
    if isinstance(part, Source):
        yield from [Path(part.path)] if part.path else []
    elif is_dataclass(part) or isinstance(part, tuple):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from source_paths(inner)


def value_at(whole: object, path: str) -> Any:
    """The field that a dotted path such as "sampling.holdout" names."""
    return reduce(getattr, path.split("."), whole)


def with_value(whole: T, path: str, value: object) -> T:
    """A copy of nested frozen dataclasses, with one field changed."""
    name, _, rest = path.partition(".")
    part = with_value(getattr(whole, name), rest, value) if rest else value
    return replace(whole, **{name: part})  # type: ignore[type-var]
