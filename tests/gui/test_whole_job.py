"""From a spreadsheet to an exported scorecard, by point and click."""

from itertools import count

import numpy as np
import openpyxl
import pytest
from sklearn.metrics import roc_auc_score

from gui.render.chart import ChartView
from gui.render.table import TableView
from scoring.card.scores import score
from scoring.core.localiser import ENGLISH
from scoring.export.rows import write_rows
from scoring.models.network import training
from scoring.project.card import scoring_model
from scoring.project.example import example_recipe
from scoring.project.population import samples
from scoring.project.stages import Run, Step
from scoring.reports.charts import Line


@pytest.fixture(params=["example", "taiwan"])
def spreadsheet(request, tmp_path):
    """The file, and what to click in the target wizard."""
    if request.param == "taiwan":
        folder = request.getfixturevalue("public_data")
        return folder / "credit" / "taiwan_default_two_header_rows.xlsx", ["1: Bad"]
    write_rows(tmp_path / "example.xlsx", example_recipe().data.source.table)
    return tmp_path / "example.xlsx", ["Malo: Bad"]


def import_and_define_target(user, spreadsheet):
    path, answers = spreadsheet
    user.files.append(path)
    user.click("Import a spreadsheet")
    user.click("Finish")
    for answer in answers:
        user.click(answer)
    user.click("Finish")


def on_holdout(user, name):
    """A candidate's scores, and who was good. Nothing is trained for this."""
    run, recipe = Run(user.session.cache, may_train=False), user.session.recipe
    holdout = run(samples(recipe)).holdout
    model = run(scoring_model(recipe, recipe.models.named(name)))
    return holdout.good, score(model, holdout.data).score


def drawn_lines(user, within=None):
    charts = [view.chart for view in user.visible(ChartView, within) if view.chart]
    return [each for chart in charts for each in chart.series if isinstance(each, Line)]


def shown_cells(user):
    tables = [view.table for view in user.visible(TableView)]
    return {cell for table in tables for line in table.lines(ENGLISH) for cell in line}


def hold_training_until_stopped(patch):
    """Or it would be over before anyone could press Stop."""
    epoch, done = training.NetworkTraining.epoch, count()

    def held(self, *given):
        if next(done) == 15:
            self.control.stopped.wait(60)
        return epoch(self, *given)

    patch.setattr(training, "REDRAW_SECONDS", -1)
    patch.setattr(training.NetworkTraining, "epoch", held)


def test_the_whole_job(user, spreadsheet, tmp_path, monkeypatch):
    import_and_define_target(user, spreadsheet)
    user.click("Go step by step")
    assert {"Training", "Hold-out"} <= shown_cells(user)
    user.click("Continue")
    assert "IV" in shown_cells(user)
    user.click("Continue")
    user.click("Variable wizard…")
    while user.front.nextId() != -1:
        user.click("Next")
    user.click("Finish")

    user.click("Continue")
    assert "Points" in shown_cells(user)
    user.click("Neural network")
    with monkeypatch.context() as patch:
        hold_training_until_stopped(patch)
        user.click("Train", wait=False)
        user.until(lambda: sum(len(line.x) > 3 for line in drawn_lines(user, user.page.live)) >= 2)
        user.click("Stop and keep the best")
    assert roc_auc_score(*on_holdout(user, "network")) > 0.6
    user.click("Train")

    user.click("Continue")
    aucs = [roc_auc_score(*on_holdout(user, name)) for name in ("tuned", "network")]
    assert min(aucs) >= 0.75
    assert {"Gini", "KS", *(f"{auc:.3f}" for auc in aucs)} <= shown_cells(user)
    curves = {ENGLISH.text(line.name).partition(" (")[0] for line in drawn_lines(user)}
    assert {"Tuned scorecard", "Logit", "Neural network"} <= curves

    user.go_to(Step.SCORECARD)
    points = [row[2] for row in user.find("Points", TableView).table.rows]
    user.files.append(tmp_path / "card.xlsx")
    user.click("Export to Excel")
    book = openpyxl.load_workbook(tmp_path / "card.xlsx")
    assert set(points) <= {cell for row in book["Scorecard"].values for cell in row}
    assert "Odds ratio" in {cell for row in book["Odds ratios"].values for cell in row}

    before = [on_holdout(user, name)[1] for name in ("tuned", "network")]
    user.find("scale.pdo").setValue(20)
    user.wait()
    halved = on_holdout(user, "tuned")[1]
    assert halved.std() == pytest.approx(before[0].std() / 2, rel=0.05)
    user.click("Undo")
    user.click("Redo")
    np.testing.assert_array_equal(on_holdout(user, "tuned")[1], halved)
    user.click("Undo")

    user.files += [tmp_path / "project.baremo"] * 2
    for button in ("Save", "New", "Open a project"):
        user.click(button)
    np.testing.assert_array_equal(
        [on_holdout(user, name)[1] for name in ("tuned", "network")], before
    )


@pytest.mark.parametrize("spreadsheet", ["example"], indirect=True)
def test_the_defaults_reach_a_scorecard_within_ten_clicks_and_all_can_be_undone(user, spreadsheet):
    import_and_define_target(user, spreadsheet)
    user.go_to(Step.SCORECARD)
    assert len(user.find("Points", TableView).table.rows) > 20
    assert user.clicks + 2 <= 10, "two more in the file picker"
    user.click("Undo")
    assert user.find("Define the target").isEnabled()
    user.click("Undo")
    assert user.find("Try the example (simulated data)").isEnabled()
