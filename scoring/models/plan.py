"""The recipe's part about models: the named candidates, and which one is chosen."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import get_args

from scoring.data.source import Source
from scoring.models.fit import Activation


class ModelKind(StrEnum):
    """The kinds of model, from the simplest up. `scoring.models.kinds` declares each."""

    LOGIT = "logit"
    TUNED = "tuned"
    NETWORK = "network"


class Coding(StrEnum):
    """How a variable enters a logit."""

    WOE = "woe"
    DUMMIES = "dummies"
    RAW = "raw"


@dataclass(frozen=True)
class LogitOptions:
    """The options of a classic logit, which always keeps to the chosen variables."""

    kind = ModelKind.LOGIT
    only_chosen = True

    coding: Coding = Coding.WOE
    codings: Mapping[str, Coding] = field(default_factory=dict)
    """The variables that enter in another way than the rest."""
    references: Mapping[str, int] = field(default_factory=dict)
    """A variable's reference bin, where it is not the largest."""


@dataclass(frozen=True)
class TunedOptions:
    """The options of a tuned scorecard."""

    kind = ModelKind.TUNED

    seed: int = 0
    only_chosen: bool = False
    """Keep to the variables chosen for the logit, of all those that passed screening."""
    keep_trends: bool = True
    most_crosses: int = 0
    penalty: float | None = None
    """None takes the one that is expected to do best on unseen loans."""
    most_lines: int | None = 50
    """Besides those of blanks and of crosses. None sets no limit."""
    most_variables: int | None = None
    """None allows one for every four lines, and no fewer than twelve."""

    @property
    def variables_allowed(self) -> float:
        by_lines = max(12, self.most_lines // 4) if self.most_lines else math.inf
        return self.most_variables or by_lines


class Loss(StrEnum):
    """The error function that a network minimises."""

    SQUARED = "squared"
    """½ Σ (y - ŷ)²"""
    CROSS_ENTROPY = "cross_entropy"


class Algorithm(StrEnum):
    """The method that trains a network."""

    RPROP = "rprop"
    OFFLINE = "offline"
    """Backpropagation over all rows at once."""
    ONLINE = "online"
    """Backpropagation as rows arrive."""


@dataclass(frozen=True)
class RpropOptions:
    """The step sizes of RPROP+."""

    increase: float = 1.2
    """η⁺"""
    decrease: float = 0.5
    """η⁻"""
    first_step: float = 0.01
    min_step: float = 1e-6
    max_step: float = 0.1


@dataclass(frozen=True)
class BackpropOptions:
    """The learning rates of backpropagation.

    The rates apply to the error per row, so that they mean the same on any sample.
    """

    offline_rate: float = 2.0
    online_rate: float = 0.02
    online_rows: int = 1
    """Rows between one change of the weights and the next."""


@dataclass(frozen=True)
class StoppingOptions:
    """The rules that end a network's training."""

    epochs: int = 600
    patience: int = 40
    """Epochs without a lower validation error."""
    stable_weights: float = 1e-5
    """The change in an epoch that no weight exceeds."""
    small_error: float = 1e-4
    """Per training row."""


@dataclass(frozen=True)
class NewData:
    """Further loans, on which a trained network goes on training."""

    source: Source
    stopped_after: int | None = None


@dataclass(frozen=True)
class NetworkOptions:
    """The options of a neural network."""

    kind = ModelKind.NETWORK

    seed: int = 0
    only_chosen: bool = False
    layers: int = 1
    """Hidden layers."""
    neurons: int | None = None
    """In the first hidden layer. None leaves the size to Baremo."""
    many_sizes: bool = False
    later_neurons: int = 4
    """In each further hidden layer."""
    activation: Activation = field(default_factory=Activation)
    loss: Loss = Loss.SQUARED
    algorithm: Algorithm = Algorithm.RPROP
    rprop: RpropOptions = field(default_factory=RpropOptions)
    backprop: BackpropOptions = field(default_factory=BackpropOptions)
    decay: float = 3.0
    runs: int = 5
    """Networks whose log-odds are averaged. Each has its own start and validation part."""
    calibrated: bool = True
    """Whether a logit on the validation loans corrects the log-odds after training."""
    stopping: StoppingOptions = field(default_factory=StoppingOptions)
    stopped_after: int | None = None
    """The epochs, counted over all the sizes tried, after which the user pressed Stop."""
    new_data: tuple[NewData, ...] = ()

    def stopped(self, epochs: int | None) -> NetworkOptions:
        """The options with the last training, on the newest data if any, cut short or let run."""
        if not self.new_data:
            return replace(self, stopped_after=epochs)
        last = replace(self.new_data[-1], stopped_after=epochs)
        return replace(self, new_data=(*self.new_data[:-1], last))


ModelOptions = LogitOptions | TunedOptions | NetworkOptions


@dataclass(frozen=True)
class Candidate:
    """A named model with its options, fitted or not."""

    name: str
    """The user's own or, until renamed, that of its kind."""
    options: ModelOptions

    @property
    def kind(self) -> ModelKind:
        return self.options.kind

    @property
    def continued(self) -> bool:
        """Whether it goes on from another network's weights, with new data."""
        return isinstance(self.options, NetworkOptions) and bool(self.options.new_data)

    def unstopped(self) -> Candidate:
        """The candidate as it would be had the user not cut its training short."""
        if isinstance(self.options, NetworkOptions):
            return replace(self, options=self.options.stopped(None))
        return self


def default_candidate(kind: ModelKind, seed: int = 0) -> Candidate:
    """A candidate with the name and the default options of its kind."""
    (options,) = (each() for each in get_args(ModelOptions) if each.kind is kind)
    seeded = replace(options, seed=seed) if hasattr(options, "seed") else options
    return Candidate(kind.value, seeded)


TEXTBOOK_LOGIT = LogitOptions(Coding.RAW)
"""Numbers as they are, and a dummy for each category."""
TEXTBOOK_NETWORK = NetworkOptions(
    only_chosen=True,
    neurons=4,
    loss=Loss.SQUARED,
    algorithm=Algorithm.RPROP,
    decay=0.0,
    runs=1,
    calibrated=False,
)


@dataclass(frozen=True)
class ModelPlan:
    """The candidates, and which of them is in use."""

    candidates: tuple[Candidate, ...] = tuple(map(default_candidate, ModelKind))
    chosen_name: str = ModelKind.TUNED.value

    @property
    def chosen(self) -> Candidate:
        return next(each for each in self.candidates if each.name == self.chosen_name)

    def with_candidate(self, candidate: Candidate) -> ModelPlan:
        """The plan with a candidate in place of the one of its name, or else last."""
        named = {each.name: each for each in (*self.candidates, candidate)}
        return replace(self, candidates=tuple(named.values()))

    def named(self, name: str) -> Candidate | None:
        return next((each for each in self.candidates if each.name == name), None)

    def renaming(self, old: str, new: str) -> ModelPlan:
        renamed = (replace(c, name=new) if c.name == old else c for c in self.candidates)
        return ModelPlan(tuple(renamed), new if self.chosen_name == old else self.chosen_name)

    def without(self, name: str) -> ModelPlan:
        """The plan without a candidate, unless that is the chosen one."""
        kept = (each for each in self.candidates if each.name != name or name == self.chosen_name)
        return replace(self, candidates=tuple(kept))

    def choosing(self, candidate: Candidate) -> ModelPlan:
        return replace(self.with_candidate(candidate), chosen_name=candidate.name)
