"""The model in a lender's words: whether to use it, what it rests on, and whom to approve."""

import math
from dataclasses import dataclass

from scoring.card.model import ScoringModel
from scoring.card.policy import Cutoff
from scoring.core.messages import Message, joined, msg
from scoring.population.sample import SampleKind
from scoring.project.cautions import TargetCautions
from scoring.project.comparing import published_copy
from scoring.project.cutoff import CutoffAnalysis
from scoring.project.publish import draft
from scoring.project.published import Published
from scoring.project.questions import variable_questions
from scoring.project.recipe import Recipe
from scoring.project.stages import Run
from scoring.project.validation.model_validation import ModelValidation, validate_model
from scoring.project.validation.usability import Usability, usability
from scoring.reports.blocks import Level, Note
from scoring.reports.cutoff.menu import CutoffMenu, cutoff_menu
from scoring.reports.target import definition
from scoring.reports.terms import quoted_columns
from scoring.reports.validation.findings import ANSWERS, plain_findings
from scoring.selection.questions import VariableQuestion


@dataclass(frozen=True, eq=False)
class Summary:
    """All that the Summary page shows."""

    model: ScoringModel
    usability: Usability
    notes: tuple[Note, ...]
    """How well it ranks, and then what speaks against it."""
    basis: Message
    questions: tuple[VariableQuestion, ...]
    confirmed: frozenset[str]
    menu: CutoffMenu
    cutoff: Cutoff | None
    """The one in force."""
    published: Published | None
    """The version that this very model already is."""
    latest_version: int

    @property
    def unanswered(self) -> list[Message]:
        """What a person has still to do before the model is published."""
        open_parts = {
            msg("answer about the bad rate"): self.usability.cautions != TargetCautions(),
            msg("confirm the data that it uses"): any(
                each.name not in self.confirmed for each in self.questions
            ),
            msg("choose how many to approve"): self.cutoff is None,
        }
        return [part for part, is_open in open_parts.items() if is_open]

    @property
    def headline(self) -> Message:
        return ANSWERS[self.usability.answer]

    @property
    def to_do(self) -> Message:
        """What stands beside the button that publishes, however far the page is scrolled."""
        if left := tuple(self.unanswered):
            return msg("Before you publish: {steps}.", steps=left)
        if self.published:
            said = msg("It was published as version {version:d}.", version=self.published.version)
            later = msg("Version {version:d} came after it.", version=self.latest_version)
            return joined(said, later) if self.latest_version > self.published.version else said
        if self.usability.flagged:
            return msg("Read the warnings at the top of this page before you publish.")
        return msg("Publishing saves a file with no client rows, for officers to decide with.")


def summary(recipe: Recipe, run: Run) -> Summary:
    validation, usable = validate_model(recipe, run, only_judging=True), usability(recipe, run)
    against = (Note(each, Level.WARNING) for each in plain_findings(usable, questions=False))
    return Summary(
        validation.model,
        usable,
        (Note(_ranking(validation)), *against),
        _basis(validation),
        variable_questions(recipe, run),
        recipe.confirmed,
        cutoff_menu(CutoffAnalysis(validation, validation.judged_on)),
        validation.policy.cutoff,
        published_copy(recipe, run(draft(recipe))) if recipe.frozen else None,
        max((each.version for each in recipe.frozen if each.model.name == recipe.name), default=0),
    )


def _ranking(validation: ModelValidation) -> Message:
    """The AUC, as what it is: the share of pairs that are put in the right order."""
    auc = validation.judgement.performance.auc
    if math.isnan(auc):
        return msg("It could not be tested: that takes both good and bad loans.")
    found = msg(
        "Given one good loan and one bad one, it gives the good one the higher score {times:.0f} "
        "times in 100. Tossing a coin would get 50.",
        times=100 * auc,
    )
    if validation.judged_on is SampleKind.TRAINING:
        return found
    return joined(msg("It was tested on loans that it did not learn from."), found)


def _basis(validation: ModelValidation) -> Message:
    recipe, training = validation.recipe, validation.samples.training
    said = [
        msg(
            "It learned from {loans} of your loans, {bads} of them bad.",
            loans=training.rows,
            bads=training.bads,
        ),
        definition(recipe, validation.run),
    ]
    if refused := [name for name, kept in recipe.selection.forced.items() if not kept]:
        said.append(msg("You left out {names}.", names=quoted_columns(refused)))
    if not any(entry.label for entry in recipe.dictionary.values()):
        said.append(
            msg(
                "Officers and clients will read these names: rename them in the Dictionary, "
                "under Data."
            )
        )
    return joined(*said)
