import pandas as pd
import pytest

from scoring.project.example import example_recipe
from scoring.project.stages import Step
from tests.gui.officer import choose_file
from tests.scoring.card.small import simulated
from tests.support import column


def test_the_example_s_open_loans_are_provided_for_and_saved(user, tmp_path):
    user.load(example_recipe(1500))
    user.go_to(Step.BATCH)
    for name in ("Use simulated applicants", "Use simulated open loans", "Provisions"):
        user.click(name)
    user.find("Share of the balance: 1").setValue(50)
    user.find("stress").setValue(25)
    user.wait()
    assert "Under stress" in user.reads()
    total = user.front.shown[0].losses.provision.sum()
    user.files += [tmp_path / "loans.xlsx", tmp_path / "totals.xlsx"]
    user.click("Save each loan")
    user.click("Save the totals")
    loans = pd.read_excel(tmp_path / "loans.xlsx", engine="openpyxl")
    assert loans["Provision"].sum() == pytest.approx(total)
    assert (loans["Provision"] >= loans["saldo"] * 0.499)[loans["días_mora"] > 0].all()
    assert "Assumptions" in pd.ExcelFile(tmp_path / "totals.xlsx", engine="openpyxl").sheet_names
    user.click("OK")
    assert user.session.recipe.validation.provisions.table[0].share == 0.5


def test_what_was_typed_for_a_published_model_is_there_next_month(officer, tmp_path):
    loans = simulated(40, 1).with_columns(
        column("Saldo", [1000.0] * 40), column("Meses restantes", [6] * 40)
    )

    def open_provisions():
        officer.go_to(Step.BATCH)
        choose_file(officer, tmp_path / "open.csv", loans)
        officer.click("Provisions")

    open_provisions()
    assert officer.find("plan.balance").value == "Saldo"
    assert officer.find("plan.months_left").value == "Meses restantes"
    officer.find("Share of the balance: 3").setValue(25)
    officer.click("OK")
    officer.window.files.open(tmp_path / "small.baremo")
    officer.wait()
    open_provisions()
    typed = (
        officer.find(f"{title}: 1").value() for title in ("From days late", "Share of the balance")
    )
    assert tuple(typed) == (31, 25)
