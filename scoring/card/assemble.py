"""Gathering a fit and the analyst's decisions into a model that needs nothing else to score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scoring.card.anonymous import anonymous
from scoring.card.answers import is_list, stated_words
from scoring.card.capping import Capping
from scoring.card.dictionary import NO_ENTRY, Dictionary, DictionaryEntry
from scoring.card.model import Input, ScoringModel, binned_columns, special_codes
from scoring.card.points import Adjustment, in_points, whole_points
from scoring.card.policy import Policy
from scoring.card.probing import measure_swings
from scoring.card.scale import Scale
from scoring.card.valid_range import rounded_outwards, training_range
from scoring.data.clients import EACH_ROW, Clients
from scoring.data.dataset import Column, Dataset, Kind, Role
from scoring.data.derived import Derived
from scoring.data.excerpt import DatasetLike, Excerpt
from scoring.data.filters import Filter
from scoring.data.names import category_key, exact_key
from scoring.data.profile import frequencies
from scoring.models.fit import Encoding, Fit, NetworkHead, Variable
from scoring.population.sample import Sample

MOST_SPELLINGS = 120
"""Of one input. Each is a test in every export."""
DECIMALS = 8
USUAL_SHARE, USUAL_TOGETHER, MOST_USUAL = 0.01, 0.8, 24
"""A usual number has so much of the loans. An input keeps them if so few have that much in all."""


@dataclass(frozen=True)
class CardPlan:
    """All that shapes a model's scores and their bounds, besides its fit."""

    scale: Scale = field(default_factory=Scale)
    derived: tuple[Derived, ...] = ()
    blanks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By column, the analyst's own words for a blank."""
    adjustments: tuple[Adjustment, ...] = ()
    policy: Policy = field(default_factory=Policy)
    """On `scale`, and with no cut-off."""
    scope: tuple[Filter, ...] = ()
    dictionary: Dictionary = field(default_factory=dict)


def assemble(fit: Fit, training: Sample, correction: float, plan: CardPlan) -> ScoringModel:
    """A fit's model, with no name or cut-off, and only the rules and offers that suit the data."""
    data = training.data
    variables, head = in_points(fit, plan.scale, correction)
    rules = (rule for rule in plan.policy.knock_outs if plan.policy.can_apply(rule, data.schema))
    offers = plan.policy.offers
    usable = offers if offers and offers.applies_to(data.schema) else None
    policy = replace(plan.policy, knock_outs=tuple(rules), offers=usable)
    if usable and not usable.amount:
        asked = _amount_asked(variables, policy, plan.derived, data.schema)
        policy = replace(policy, offers=replace(usable, amount=asked))
    affordable = (usable.affordable,) if usable and usable.affordable else ()
    columns = [column for variable in variables for column in variable.bins.columns]
    columns += [each.column for each in policy.conditions] + [each.column for each in plan.scope]
    names, derived = _requirements(columns, (*plan.derived, *affordable), data.schema)
    used = (*names, *(each.name for each in derived if each not in affordable))
    model = ScoringModel(
        "",
        (),
        derived,
        variables,
        head,
        plan.scale,
        policy,
        dictionary={name: plan.dictionary[name] for name in used if name in plan.dictionary},
        scope=plan.scope,
    )
    # A fit of format 1 counted loans, and must keep its fingerprint.
    clients = EACH_ROW if fit.min_bin_rows is None else training.clients
    model = replace(model, inputs=tuple(_input(model, data[name], plan, clients) for name in names))
    # Rare names never leave the project, so they are unknown in its own figures too.
    unnamed = anonymous(model, data, clients)
    model = replace(model, inputs=unnamed.inputs)
    if fit.min_bin_rows is not None:
        variables = unnamed.variables
        inputs = (_with_usual(e, data[e.name], clients) for e in model.inputs)
        model = replace(model, inputs=tuple(_with_texts(model, e, training) for e in inputs))
        dictionary = _with_defaults(model, used, data, fit.min_bin_rows)
        known = {each.name: each.categories for each in model.inputs}
        variables = Capping(training, dictionary, known, fit.min_bin_rows).applied(variables, head)
        swings = measure_swings(variables, head) if isinstance(head, NetworkHead) else ()
        model = replace(model, dictionary=dictionary, swings=swings)
    if not isinstance(head, NetworkHead):
        variables = tuple(
            whole_points(each, [a for a in plan.adjustments if a.applies_to(each, plan.scale)])
            for each in variables
        )
    model = replace(model, variables=variables)
    return model if fit.min_bin_rows is None else _same_on_any_processor(model)


def _same_on_any_processor(model: ScoringModel) -> ScoringModel:
    """The model without the last bits of what was just worked out from its fit.

    Processors differ in those, and one project would have a fingerprint for each.
    """

    def settled(*numbers: float) -> tuple[float, ...]:
        return tuple(round(float(each), DECIMALS) for each in numbers)

    def encoded(each: Encoding) -> Encoding:
        unplaced, average = settled(each.unplaced, each.average)
        return Encoding(settled(*each.values), unplaced, average, each.curve)

    head = model.head
    if isinstance(head, NetworkHead):
        *hidden, last = head.layers
        head = NetworkHead((*hidden, replace(last, thresholds=settled(*last.thresholds))))
    variables = (replace(v, encodings=tuple(map(encoded, v.encodings))) for v in model.variables)
    return replace(model, variables=tuple(variables), head=head)


def _amount_asked(
    variables: Sequence[Variable], policy: Policy, derived: Sequence[Derived], schema: Dataset
) -> str:
    """The loan's amount, if the score or a rule rests on it. Asking little must not bring much."""
    columns = [column for variable in variables for column in variable.bins.columns]
    names, _ = _requirements([*columns, *(e.column for e in policy.conditions)], derived, schema)
    amounts = (each for each in schema.with_role(Role.AMOUNT) if each.kind is Kind.NUMBER)
    return next((each.name for each in amounts if each.name in names), "")


def _requirements(
    columns: Iterable[str], derived: Sequence[Derived], training: Dataset
) -> tuple[tuple[str, ...], tuple[Derived, ...]]:
    """The raw columns, and the derived variables, that it takes to have these columns."""
    needed = set(columns)
    used: list[Derived] = []
    for variable in reversed(derived):
        if variable.name in needed:
            needed.remove(variable.name)
            needed.update(variable.operands)
            used.insert(0, variable)
    raw = {training[name].name for name in needed}
    return tuple(name for name in training.names if name in raw), tuple(used)


def _input(model: ScoringModel, column: Column, plan: CardPlan, clients: Clients) -> Input:
    present = column.values[~column.missing]
    if column.kind.is_text:
        seen = np.flatnonzero(np.bincount(present))
        labels = sorted((column.labels[code] for code in seen), key=str.casefold)
        return Input(column.name, Kind.CATEGORY, categories=tuple(labels))
    made = Input(column.name, column.kind, blanks=plan.blanks.get(column.name, ()))
    made = replace(
        made,
        unit=column.unit,
        currency=column.currency,
        spellings=_common_spellings(column, clients),
    )
    if not is_list(model, made):
        present = present[
            ~np.isin(present, special_codes(replace(model, policy=Policy()), made.name))
        ]
    if not len(present):
        return made
    lowest, highest = rounded_outwards(column.kind, float(present.min()), float(present.max()))
    return replace(made, lowest=lowest, highest=highest)


def _common_spellings(column: Column, clients: Clients) -> dict[str, float]:
    """A rare one, such as the exact age of the oldest account, would be one client's."""
    if not column.spellings:
        return {}
    values, _ = frequencies(column)
    common = set(values[clients.may_name_values(column, values)].tolist())
    kept = [(exact_key(text), value) for text, value in column.spellings.items() if value in common]
    return dict(kept[:MOST_SPELLINGS])


def _with_usual(wanted: Input, column: Column, clients: Clients) -> Input:
    if wanted.kind is not Kind.NUMBER:
        return wanted
    values, counts = frequencies(column)
    usual = counts >= USUAL_SHARE * counts.sum()
    if usual.sum() > MOST_USUAL or counts[usual].sum() < USUAL_TOGETHER * counts.sum():
        return wanted
    values = values[usual]
    return replace(wanted, usual=tuple(values[clients.may_name_values(column, values)].tolist()))


def _with_texts(model: ScoringModel, wanted: Input, training: Sample) -> Input:
    """The input with what it takes to score every row of the file that the model was built from."""
    data = training.data
    whole = (data.whole if isinstance(data, Excerpt) else data)[wanted.name]
    if wanted.kind.is_text:
        return wanted
    binned = [word for bins in binned_columns(model).get(wanted.name, []) for word in bins.words]
    binned += [word for each in model.scope if each.column == wanted.name for word in each.labels]
    spelt = {category_key(w): w for w in (*training.clients.words(data[wanted.name]), *binned)}
    words = tuple(sorted(spelt.values()))
    return replace(wanted, words=words, strays=bool(whole.unreadable.without(words).texts))


def _with_defaults(
    model: ScoringModel, names: Sequence[str], training: DatasetLike, fewest: int
) -> Dictionary:
    """The model's dictionary, saying of every column whether it is required and what is valid."""
    ranged = [name for name in names if not is_list(model, Input(name, training.schema[name].kind))]

    def filled(column: Column) -> DictionaryEntry:
        entry = model.dictionary.get(column.name, NO_ENTRY)
        if entry.required is None:
            worded = column.unreadable.rows_with(stated_words(model, column.name))
            rare = np.count_nonzero(column.missing) - len(worded) < fewest
            entry = replace(entry, required=bool(rare and not entry.blank_means))
        if column.role is Role.AMOUNT:
            # A published model knows no roles.
            entry = replace(entry, changeable=True)
        codes = special_codes(model, column.name)
        if column.name in ranged and (ends := training_range(column, codes, len(ranged))):
            return entry.within(*ends)
        return entry

    return {name: filled(training[name]) for name in names}
