import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

from scoring.card.scores import score
from scoring.data.dataset import Dataset
from scoring.project.example import example_recipe
from scoring.project.file import open_file
from scoring.project.stages import Step
from tests.gui.officer import PUBLISHED, choose_file, renamed
from tests.scoring.card.small import (
    CARD,
    simulated,
)
from tests.support import column


def test_monitoring_with_outcomes_leads_to_a_recalibrated_version(officer, tmp_path):
    page = officer.go_to(Step.MONITOR)
    choose_file(officer, tmp_path / "new.csv", Dataset(simulated(500, 1).columns[:5]))
    assert page.headline.text().startswith("Keep, on stability alone")
    loans = renamed(simulated(3000, 2, odds=0.5), "outcome", "estado")
    choose_file(officer, tmp_path / "old.csv", loans, "File of older loans")
    assert officer.find("Column of outcomes", QComboBox).value == "estado"
    assert officer.find("bad", QComboBox).currentText() == "Bad"
    officer.click("OK")
    assert page.headline.text().startswith("Recalibrate:")

    officer.files.append(tmp_path / "report.pdf")
    officer.click("Save the report")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    officer.click("Recalibrate")
    approvals = re.search(r"Approval goes from (.+?)% to (.+?)%", officer.reads()).groups()
    officer.click("Continue")
    officer.files.append(tmp_path / "next.baremo")
    officer.click("Publish")
    new = open_file(tmp_path / "next.baremo")
    assert (new.version, new.recalibrated_from) == (4, PUBLISHED.fingerprint)
    assert new.model.head.intercept == pytest.approx(550 - 40, abs=10)
    scores = (score(model, simulated(500, 1)).total for model in (CARD, new.model))
    assert [*map(float, approvals)] == pytest.approx([100 * np.mean(s >= 560) for s in scores])


def test_the_monitor_asks_about_units_and_outlives_a_wrong_file(officer, tmp_path):
    page, data = officer.go_to(Step.MONITOR), Dataset(simulated(300, 1).columns[:5])
    data = data.with_columns(replace(data["age"], values=12 * data["age"].values))
    choose_file(officer, tmp_path / "new.csv", data)
    assert "Is it in another unit?" in officer.reads()
    officer.click("Divide by 12")
    assert page.headline.text().startswith("Keep")
    wrong = renamed(simulated(50, 2), "age", "other")
    choose_file(officer, tmp_path / "wrong.csv", wrong, "File of older loans")
    officer.click("Cancel")
    assert page.headline.text().startswith("Keep")
    assert not page.veiled.stale


def test_the_monitor_asks_whom_a_file_holds_and_joins_its_results(officer, tmp_path):
    page, data = officer.go_to(Step.MONITOR), simulated(900, 1)
    low = np.flatnonzero(score(CARD, data).total < 520)
    data = data.take(np.concatenate([np.arange(900), low, low, low]))
    data = data.with_columns(column("loan_id", [f"L{n}" for n in range(data.rows)]))
    choose_file(officer, tmp_path / "new.csv", data.select([*data.names[:5], "loan_id"]))
    assert "Whom does this file hold?" in officer.reads()
    officer.click("All applicants")
    results = data.select(["loan_id", "outcome"]).take(np.arange(900))
    choose_file(officer, tmp_path / "results.csv", results, "File of older loans")
    assert page.headline.text().startswith("Keep: neither")
    officer.click("Remove the outcomes")
    assert page.headline.text().startswith("Keep, on stability alone")


def test_the_example_has_applicants_to_score_and_to_monitor(user, tmp_path):
    user.load(example_recipe(2500))
    user.go_to(Step.BATCH)
    user.click("Use simulated applicants")
    user.files.append(tmp_path / "out.csv")
    user.click("Save the scored file")
    assert len((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()) == 1 + 1500
    page = user.go_to(Step.MONITOR)
    user.click("Use simulated applicants")
    assert page.view.tabs.tabText(3) == "By month"
