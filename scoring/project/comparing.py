"""Freezing a model, and comparing two versions on the same applicants."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import filterfalse

import numpy as np

from scoring.card.scores import score
from scoring.core.errors import UserError
from scoring.core.messages import Message, joined, msg
from scoring.core.progress import SILENT, Progress
from scoring.data.source import ReadOptions
from scoring.evaluation.performance import true_weights
from scoring.evaluation.swap import Swap, swap
from scoring.population.applicants import Applicants
from scoring.population.flag import flag_outcomes
from scoring.population.outcome import Outcome
from scoring.population.plan import FlagTarget
from scoring.population.sample import Samples
from scoring.project.applicant_files import ApplicantFiles, reading_options
from scoring.project.batch import score_batch
from scoring.project.declined import applicants
from scoring.project.models import fitted
from scoring.project.monitor.recorded import DECISION_NAMES, column_named, declined_in
from scoring.project.network.lender import load_lender
from scoring.project.network.releases import in_force, known_versions, series
from scoring.project.publish import draft
from scoring.project.published import DRAFT, Published
from scoring.project.recipe import Recipe
from scoring.project.stages import Run


@dataclass(frozen=True, eq=False)
class VersionComparison:
    """Two models, and what they make of the same applicants where there are any."""

    old: Published
    new: Published
    swap: Swap | None = None
    remarks: tuple[Message, ...] = ()
    """Who the applicants are, and what to bear in mind."""
    flattered: tuple[bool, bool] = (False, False)
    """Whether each, the old and the new, may have been fitted to some of these loans."""


def with_frozen(recipe: Recipe, model: Published) -> Recipe:
    """The project with a copy of this model, which no later edit changes."""
    copy = published_copy(recipe, model) if model.version == DRAFT else None
    copy = copy or replace(model, day=date.today())

    def is_replaced(each: Published) -> bool:
        """One model may have been published under two names."""
        same_name = each.version == DRAFT or series(each) == series(copy)
        return each.fingerprint == copy.fingerprint and same_name

    return replace(recipe, frozen=(*filterfalse(is_replaced, recipe.frozen), copy))


def with_published(recipe: Recipe, model: Published) -> Recipe:
    """The project with this version frozen, and under its name: the next one must succeed it."""
    return replace(with_frozen(recipe, model), name=model.model.name)


def published_copy(recipe: Recipe, model: Published) -> Published | None:
    """The version as which this very model was published from the project, if it was."""
    versions = (each for each in reversed(recipe.frozen) if each.version != DRAFT)
    return next((each for each in versions if each.fingerprint == model.fingerprint), None)


def shared_versions() -> tuple[Published, ...]:
    """The shared folder's versions, as this computer last saw them."""
    return known_versions(folder) if (folder := load_lender().folder) else ()


def predecessor(recipe: Recipe, new: Published) -> Published | None:
    """What publishing would replace: the version in force, or else the last that was frozen."""
    ruling = (
        each for each in in_force(shared_versions(), date.today()) if series(each) == series(new)
    )
    earlier = [*ruling] or reversed(recipe.frozen)
    return next((each for each in earlier if each.fingerprint != new.fingerprint), None)


def compare_in_project(
    old: Published, new: Published, recipe: Recipe, run: Run
) -> VersionComparison:
    """The comparison on the project's loans that its model was not fitted to, if it has any."""
    parted = run(applicants(recipe))
    unseen = parted.out_of_time or parted.holdout
    sample = unseen or parted.training
    try:
        scores = [score(each.model, sample.data, run.progress) for each in (old, new)]
    except UserError as error:
        why = joined(msg("One of them cannot score the project’s loans."), error.message)
        return VersionComparison(old, new, remarks=(why,))
    outcomes = np.where(sample.good, Outcome.GOOD, Outcome.BAD)
    weights, policies = (
        true_weights(sample, parted.correction),
        (old.model.policy, new.model.policy),
    )
    which = (
        msg("On the {rows} loans that the project holds out.", rows=sample.rows)
        if unseen
        else msg("On the project’s {rows} training loans.", rows=sample.rows)
    )
    if isinstance(sample, Applicants):
        outcomes = sample.outcomes
        everyone = msg("They include the declined, but only real outcomes count in a bad rate.")
        which = joined(which, everyone)
    seen = msg("A model that was fitted to some of these loans looks better here than it is.")
    found = swap(policies, scores[0], scores[1], outcomes, weights, sample.groups)
    flattered = [not (unseen and _fitted_to_training(each, parted)) for each in (old, new)]
    remark = joined(which, seen) if any(flattered) else which
    undone = msg(
        "The old one was recalibrated to later loans, and the new one does not carry that "
        "correction. Unless the project has those loans, refresh its data first."
    )
    remarks = (undone, remark) if old.recalibrated_from and not new.recalibrated_from else (remark,)
    return VersionComparison(old, new, found, remarks, (flattered[0], flattered[1]))


def _fitted_to_training(model: Published, parted: Samples) -> bool:
    """Other data, or another draw of the samples, gives it another mean total there."""
    total = score(model.model, parted.training.data, unreadable_as_blank=True).total
    mean = np.average(total, weights=true_weights(parted.training, parted.correction))
    return math.isclose(mean, model.baseline.mean_total)


def fitted_model(recipe: Recipe, run: Run) -> Published | None:
    """The project's model, if one has been fitted. None is fitted just to be compared."""
    if run.cache.get(fitted(recipe, recipe.models.chosen)) is None:
        return None
    try:
        return run(draft(recipe))
    except UserError:
        return None


def compare_refreshed(old: Published, refreshed: Recipe, run: Run) -> VersionComparison:
    """A model against the one that newer data gives, whose cut-off has yet to be confirmed."""
    old = published_copy(refreshed, old) or old
    new, cutoff = run(draft(refreshed)), old.model.policy.cutoff
    if new.model.policy.cutoff or not cutoff:
        return compare_in_project(old, new, refreshed, run)
    new = replace(new, model=replace(new.model, policy=replace(new.model.policy, cutoff=cutoff)))
    found = compare_in_project(old, new, refreshed, run)
    lapses = msg("Both are shown at today’s cut-off, which you will have to confirm again.")
    return replace(found, remarks=(*found.remarks, lapses))


def comparing_options(
    old: Published, new: Published, options: ReadOptions, columns: Mapping[str, str] | None = None
) -> ReadOptions:
    """How to read a file that both models will score."""
    first = reading_options(old, options, columns)
    both = reading_options(new, first, columns)
    return replace(both, units={**first.units, **both.units})


def compare_on_files(
    old: Published,
    new: Published,
    files: tuple[ApplicantFiles, ApplicantFiles],
    target: FlagTarget | None = None,
    progress: Progress = SILENT,
) -> VersionComparison:
    """The comparison on one table, as each model takes it. Outcomes default to their own."""
    source = files[0].source
    before = score_batch(old, files[0], progress.part(0, 0.5))
    after = score_batch(new, files[1], progress.part(0.5, 1))
    targets = (each for each in (target, new.target, old.target) if each)
    target = next((each for each in targets if source.table.find(each.column)), None)
    outcomes = flag_outcomes(source.table, target) if target else None
    if outcomes is not None and (decided := column_named(source.table, DECISION_NAMES)):
        outcomes[declined_in(decided)] = Outcome.NEVER_BORROWED
    remarks = [msg("On the {rows} rows of “{file}”.", rows=source.table.rows, file=source.name)]
    for each in (*before.findings, *after.findings, *before.remarks, *after.remarks):
        remarks += [] if each in remarks else [each]
    if unscored := int(np.isnan(before.scores.total + after.scores.total).sum()):
        remarks.append(
            msg("Rows that a model cannot score, and so does not approve: {rows}.", rows=unscored)
        )
    found = swap((old.model.policy, new.model.policy), before.scores, after.scores, outcomes)
    return VersionComparison(old, new, found, tuple(remarks))
