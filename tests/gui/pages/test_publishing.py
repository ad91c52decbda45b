from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QRadioButton

from gui.comparing import compare_versions
from gui.pages.data.refreshing import RefreshPreview
from gui.publishing import publish, publish_recalibrated
from scoring.card.policy import Cutoff
from scoring.data.source import Source
from scoring.models.plan import ModelKind, default_candidate
from scoring.project.applicant_files import ApplicantFiles
from scoring.project.card import scoring_model
from scoring.project.cutoff import confirming
from scoring.project.example import example_recipe
from scoring.project.file import open_file, save_published
from scoring.project.monitor import monitor
from scoring.project.monitor.plan import proposed_plan
from scoring.project.population import samples
from scoring.project.publish import draft
from scoring.project.questions import open_variable_questions, variable_questions, with_answers
from scoring.project.recipe import with_value
from scoring.project.stages import Run, Step
from scoring.project.status import Status
from tests.gui.officer import PUBLISHED
from tests.test_stored_format_1 import PROJECTS, STORED


def test_a_model_that_hardly_separates_is_marked_and_published_with_a_warning(user):
    recipe = with_value(example_recipe(2500), "validation.limits.lowest_auc", 0.95)
    user.load(confirming(recipe, Run(), Cutoff(500, 500)))
    assert user.window.workspace.rail.statuses[Step.VALIDATION] is Status.PROBLEM
    publish(user.session, user.window)
    user.wait()
    assert "Was each variable known" in user.reads()
    for radio in user.visible(QRadioButton):
        if radio.text() == "Yes":
            radio.click()
    user.click("Confirm")
    assert "No, not as it stands" in user.reads()
    assert "below the limit of 0.95" in user.reads()


def test_a_project_is_never_saved_over_a_published_model(user, tmp_path):
    save_published(path := tmp_path / "small.baremo", PUBLISHED)
    user.load(example_recipe(800))
    user.files.append(path)
    user.click("Save")
    assert "is a published model" in user.reads()
    assert open_file(path).fingerprint == PUBLISHED.fingerprint


def test_a_project_scores_at_once_and_is_published_after_its_cutoff(user, tmp_path):
    user.load(recipe := example_recipe(2500))
    user.go_to(Step.APPLICANT)
    assert "as it stands in the project" in user.reads()
    draft = user.reads()
    publish(user.session, user.window)
    user.wait()
    assert "Confirm a cut-off before" in user.reads()
    user.click("Cancel")

    for version, cutoff in enumerate((Cutoff(500, 540), Cutoff(510, 540)), 1):
        user.session.edit(confirming(recipe, Run(user.session.cache), cutoff), "")
        publish(user.session, user.window)
        user.wait()
        if version == 1:
            for question in open_variable_questions(recipe, Run(user.session.cache)):
                user.click(f"{question.name}: Yes")
            user.click("Confirm")
        else:
            assert "Approval goes from" in user.reads()
            assert "version 2" in user.reads()
            user.click("Continue")
        user.files.append(tmp_path / f"{version}.baremo")
        user.click("Publish")
        frozen = open_file(tmp_path / f"{version}.baremo")
        assert (frozen.version, frozen.model.policy.cutoff) == (version, cutoff)
        assert frozen.fingerprint in user.reads()
        assert frozen.fingerprint not in draft
        recipe = user.session.recipe

    compare_versions(user.session, user.window)
    user.wait()
    assert "Both put the applicants in the same order." in user.reads()
    user.click("Close")
    RefreshPreview(user.session, user.window, example_recipe(1500).data).open()
    user.wait()
    assert "The model will be fitted again. Approval goes from" in user.reads()
    user.click("Use the newer data")
    assert user.session.recipe.frozen[-1].fingerprint == frozen.fingerprint
    assert user.session.recipe.data.source.table.rows == 1500


def test_refreshing_trains_a_network_on_request_to_compare_it(user):
    recipe = example_recipe(400)
    recipe = replace(recipe, models=recipe.models.choosing(default_candidate(ModelKind.NETWORK)))
    user.load(recipe)
    Run(user.session.cache)(scoring_model(recipe))
    RefreshPreview(user.session, user.window, example_recipe(450).data).open()
    user.wait()
    assert "cannot be compared yet" in user.reads()
    user.click("Train and compare")
    assert "The model will be fitted again." in user.reads()
    assert "AUC" in user.reads()


def ready_to_publish(user):
    recipe, run = example_recipe(2500), Run()
    recipe = with_answers(recipe, {each.name: True for each in variable_questions(recipe, run)})
    user.load(confirming(recipe, run, Cutoff(520, 520)))
    user.go_to(Step.SUMMARY)


def worse_loans_monitored(user):
    model = Run(user.session.cache)(draft(user.session.recipe))
    table = user.session.recipe.data.source.table
    bads = np.flatnonzero(table["resultado"].values == table["resultado"].labels.index("Malo"))
    worse = table.take(np.concatenate([np.arange(table.rows), bads]))
    return monitor(
        model, ApplicantFiles(Source("later", worse)), None, proposed_plan(model, worse, None)
    )


def publish_as(user, path, name=None):
    if name:
        user.find("Name").setText(name)
    user.files.append(path)
    user.click("Publish")


def test_each_version_succeeds_the_last_under_the_name_that_was_typed(user, tmp_path):
    ready_to_publish(user)
    publish(user.session, user.window)
    user.wait()
    publish_as(user, tmp_path / "1.baremo", "Consumer")
    assert "It was published as version 1." in user.reads()

    publish_recalibrated(user.session, user.window, worse_loans_monitored(user))
    user.wait()
    user.click("Continue")
    publish_as(user, tmp_path / "2.baremo")
    second = open_file(tmp_path / "2.baremo")
    assert (second.model.name, second.version) == ("Consumer", 2)
    assert "Version 2 came after it." in user.reads()
    assert user.find("Name").text() == "Consumer"

    user.session.edit(
        confirming(user.session.recipe, Run(user.session.cache), Cutoff(530, 530)), ""
    )
    publish(user.session, user.window)
    user.wait()
    assert "does not carry that correction" in user.reads()
    assert second.fingerprint in user.reads()
    user.click("Continue")
    assert user.find("Version").value() == 3
    for name, version in (("Payroll", 1), ("Consumer", 3)):
        user.find("Name").setText(name)
        user.wait()
        assert user.find("Version").value() == version

    user.find("Version").setValue(2)
    publish_as(user, tmp_path / "3.baremo")
    assert "already published" in user.reads()
    assert user.session.recipe.frozen[-1].edition == second.edition


def test_a_model_of_the_first_release_is_fitted_again_on_request(user):
    user.window.files.open(STORED / "project.baremo")
    user.wait()
    before = Run(user.session.cache)(samples(user.session.recipe)).training.good
    user.click("Fit it again")
    user.click("Fit it again")
    assert user.session.modified
    assert not user.find("Undo").isEnabled()
    run, recorded = Run(user.session.cache), PROJECTS["project.baremo"]
    (old,), new = user.session.recipe.frozen, run(draft(user.session.recipe))
    assert old.fingerprint == recorded["models"][recorded["chosen_model"]]["fingerprint"]
    assert (bool(old.model.dictionary), bool(new.model.dictionary)) == (False, True)
    assert np.array_equal(run(samples(user.session.recipe)).training.good, before)
    assert "0.1.0" not in user.reads()


def test_a_model_that_was_never_published_is_not_published_by_recalibrating_it(user):
    ready_to_publish(user)
    publish_recalibrated(user.session, user.window, worse_loans_monitored(user))
    user.wait()
    assert "no version to recalibrate" in user.reads()
