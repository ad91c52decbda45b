"""From a flagged spreadsheet to a published model, as a manager with no statistics goes."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QRadioButton

from scoring.card.policy import Cutoff
from scoring.card.scores import score
from scoring.core.localiser import ENGLISH
from scoring.evaluation.checklist import Check, CheckStatus, CheckTopic
from scoring.evaluation.plan import ValidationLimits
from scoring.export.rows import write_rows
from scoring.population.sample import SampleKind
from scoring.project.cautions import TargetCautions, target_cautions
from scoring.project.example import example_recipe
from scoring.project.file import open_file
from scoring.project.population import samples
from scoring.project.recipe import with_value
from scoring.project.stages import Run, Step
from scoring.project.validation.usability import Usability
from scoring.reports.summary import summary
from scoring.reports.validation.findings import plain_findings
from scoring.selection.questions import questions_about
from tests.scoring.binning.loans import outcomes, recipe_of
from tests.scoring.project.test_questions import GOOD, A, B, C

JARGON = re.compile(
    r"\b(AUC|KS|Gini|PSI|IV|WoE|logit|odds|bins?|deciles?|calibration|overfits?|hold-out|training"
    r"|cross-validation|samples?|loss given default)\b",
    re.IGNORECASE,
)
TO_OPEN, TO_SAVE = 2, 1
"""The clicks inside the system's file pickers: the file and Open, and Save."""


def cutoff_lines(user):
    return [each for each in user.visible(QRadioButton) if each.text().isdigit()]


def approve(user, share):
    """Click the line that approves nearest to so many in 100."""
    approved = np.array([row[1] for row in user.page.shown.menu.table.rows])
    line = cutoff_lines(user)[np.abs(approved - share).argmin()]
    chosen = int(line.text())
    user.click(line.accessibleName())
    return chosen


@pytest.mark.parametrize("file", ["example", "hmeq"])
def test_ten_clicks_and_no_statistical_term(user, file, request, tmp_path):
    if file == "hmeq":
        path, bad = request.getfixturevalue("public_data") / "credit" / "hmeq.csv", "1: Bad"
    else:
        path, bad = tmp_path / "example.csv", "Malo: Bad"
        write_rows(path, example_recipe(3000).data.source.table)
    user.files += [path, tmp_path / "model.baremo"]
    for name in ("Import a spreadsheet", "Finish", bad, "Finish", "Yes to all"):
        user.click(name)
        buttons = (each.text() for each in user.visible(QAbstractButton))
        assert not JARGON.findall(" ".join((user.reads(), *buttons)))
    assert not user.find("Publish").isEnabled()
    assert not any(each.isChecked() for each in cutoff_lines(user))
    chosen = approve(user, 80)
    assert not JARGON.findall(user.reads())
    user.click("Publish")
    assert user.clicks + TO_OPEN + TO_SAVE <= 10
    model = open_file(tmp_path / "model.baremo").model
    assert model.policy.cutoff == Cutoff(chosen, chosen)
    assert {each.name for each in model.variables} <= user.session.recipe.confirmed


def test_each_line_says_what_its_cutoff_does_to_the_loans_set_aside():
    recipe, run = recipe_of(GOOD, savings=A, tenure=B, income=C), Run()
    shown, loans = summary(recipe, run), run(samples(recipe)).holdout
    assert len(shown.menu.cutoffs) == 7
    for cutoff, row in zip(shown.menu.cutoffs, shown.menu.table.rows, strict=True):
        approved = score(shown.model, loans.data).score >= cutoff.approve_from
        rates = approved.mean(), (~loans.good[approved]).mean(), (loans.good & ~approved).mean()
        assert row[1:] == pytest.approx([100 * each for each in rates])


@pytest.mark.parametrize("step", [Step.SUMMARY, Step.SCORECARD])
def test_the_blue_button_alone_does_not_publish_a_model_that_fails(user, step, tmp_path):
    recipe = recipe_of(GOOD, savings=A, tenure=B, income=C)
    user.load(with_value(recipe, "validation.limits.lowest_auc", 0.95))
    user.go_to(Step.SUMMARY)
    user.click("Yes to all")
    approve(user, 80)
    user.go_to(step)
    user.click("Publish")
    assert "No, not as it stands" in user.reads()
    assert bool(JARGON.findall(user.reads())) is (step is Step.SCORECARD)
    assert not user.front.confirm.isEnabled()
    user.front.form.findChild(QAbstractButton, "regardless").click()
    user.files.append(tmp_path / "model.baremo")
    user.click("Publish")
    assert open_file(tmp_path / "model.baremo").version == 1


def test_the_bad_rate_and_a_grave_doubt_each_need_their_own_answer(user):
    good = outcomes(np.random.default_rng(1), 0.8 + 1.3 * A + 0.5 * B + 0.5 * C)
    user.load(recipe_of(good, paid=A, savings=B, tenure=C))
    user.go_to(Step.SUMMARY)
    user.click("Yes to all")
    assert user.session.recipe.confirmed == {"savings", "tenure"}
    user.click("paid: No")
    assert "You left out “paid”" in user.reads()
    assert "answer about the bad rate" in user.reads()
    user.click("That is my real rate")
    assert user.session.recipe.sampling.true_bad_rate is None
    assert "Before you publish: choose how many to approve." in user.reads()
    approve(user, 95)
    assert "this cut-off loses" in user.reads()
    user.click("Choose another")
    assert user.session.recipe.policy.cutoff is None
    assert not any(each.isChecked() for each in cutoff_lines(user))


@pytest.mark.parametrize("topic", CheckTopic)
def test_every_finding_has_plain_words(topic):
    check = Check(topic, CheckStatus.FLAGGED, 0.5, 1, SampleKind.HOLDOUT, ("income",))
    (said,) = plain_findings(Usability((check,), ValidationLimits(), TargetCautions()))
    assert not JARGON.findall(ENGLISH.text(said))


def test_a_vouched_bad_rate_follows_the_data_and_is_asked_about_again_when_it_moves():
    def asked(log_odds):
        good = outcomes(np.random.default_rng(1), log_odds + A)
        recipe, run = replace(recipe_of(good, savings=A), vouched_bad_rate=0.3), Run()
        assert run(samples(recipe)).correction == 0
        return target_cautions(recipe, run).oversampled, 1 - good.mean()

    question, rate = asked(1)
    assert (question, rate) == (None, pytest.approx(0.3, abs=0.02))
    question, rate = asked(0.2)
    assert question == pytest.approx(rate)


@pytest.mark.parametrize(
    ("name", "grave"), [("paid_total", True), ("saldo", True), ("DELINQ", False), ("income", False)]
)
def test_yes_to_all_never_confirms_what_is_named_for_payments(name, grave):
    worths = {name: 0.01, "tenure": 0.01}
    asked = questions_about(worths, dict.fromkeys(worths, ()), ())
    assert {each.name: each.grave for each in asked} == {name: grave, "tenure": False}


def test_too_few_bads_lead_back_to_the_target(user):
    user.load(recipe_of(np.arange(len(A)) > 2, savings=A))
    user.go_to(Step.SUMMARY)
    assert not JARGON.findall(user.reads())
    assert user.find("Define the target").isEnabled()
