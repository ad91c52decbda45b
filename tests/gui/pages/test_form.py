import re
from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.render.pdf import pdf_bytes
from scoring.card.applicant import assess
from scoring.card.model import Input
from scoring.card.policy import Decision
from scoring.core.localiser import Localiser
from scoring.core.settings import Settings, save_settings
from scoring.data.dataset import Kind
from scoring.project.decision_log import entries
from scoring.project.decisions.entry import Application
from scoring.project.network.lender import LenderProfile
from scoring.project.stages import Step
from scoring.reports.applicant.printouts import file_copy
from tests.gui.officer import PUBLISHED, can, choose_file, type_in
from tests.scoring.card.small import (
    BEST,
    CARD,
    categories,
    simulated,
    variable,
)


def test_an_officer_sees_only_the_pages_for_using_the_model(officer):
    assert list(officer.window.workspace.rail.entries) == [
        Step.APPLICANT,
        Step.BATCH,
        Step.DECISIONS,
        Step.MONITOR,
    ]
    assert f"version 3 of 03/01/2025. Fingerprint {PUBLISHED.fingerprint}" in officer.reads()


def test_the_result_follows_the_typing_and_an_unfinished_form_has_none(officer):
    assert not can(officer, "Record the decision")
    type_in(officer, **(BEST | {"age": ""}))
    assert "1 field is still empty" in officer.reads()
    assert "Approve" not in officer.reads()
    assert not can(officer, "Print")
    officer.click("The empty fields are unknown")
    assert "Approve: the score of 627" in officer.reads()
    type_in(officer, age=20, debt=900, home="rent")
    assert "Decline: the score of 468" in officer.reads()
    officer.click("New applicant")
    assert set(officer.page.form.typed.values()) == {""}
    assert not officer.page.form.unknown.isChecked()
    assert not can(officer, "Record the decision")


def test_an_override_is_recorded_only_with_its_reason_and_reaches_excel(officer, tmp_path):
    type_in(officer, **BEST, **{"Client's name": "A-17"})
    officer.click("Record the decision")
    officer.find("Your decision").choose(Decision.DECLINE)
    officer.find("Officer").setText("Officer 1")
    officer.click("Record")
    assert "An override needs its reason." in officer.reads()
    assert entries() == []
    officer.find("Reason for the override").choose("Missing or doubtful documents")
    officer.click("Record")
    assert "Recorded as number 1: Decline. It overrides the model." in officer.reads()
    officer.go_to(Step.DECISIONS)
    officer.files.append(tmp_path / "log.xlsx")
    officer.click("Export to Excel")
    header, row = openpyxl.load_workbook(tmp_path / "log.xlsx").active.values
    line = dict(zip(header, row, strict=True))
    assert (line["Client's name"], line["Score"], line["Override"]) == ("A-17", 677, "Yes")


def test_the_explanation_is_saved(officer, tmp_path):
    type_in(officer, **BEST)
    officer.files.append(tmp_path / "why.xlsx")
    officer.click("Print")
    assert not can(officer, "Letter for the client")
    officer.click("Save as a file")
    book = openpyxl.load_workbook(tmp_path / "why.xlsx")
    text = " ".join(str(cell) for sheet in book for row in sheet.values for cell in row)
    assert "Approve: the score of 677" in text
    assert PUBLISHED.fingerprint in text


@pytest.mark.parametrize("new_values", [0, 12])
def test_the_explanation_of_a_large_model_is_one_page(qapp, new_values):
    names = [f"situación_de_la_cuenta_corriente_{number}" for number in range(60)]
    answer = "cuenta con saldo menor a un salario mínimo"
    model = replace(
        CARD,
        inputs=tuple(Input(name, Kind.CATEGORY, categories=(answer,)) for name in names),
        derived=(),
        variables=tuple(variable(categories(n, (answer,), ("b",)), [-3, 9]) for n in names),
    )
    typed = dict.fromkeys(names, answer) | dict.fromkeys(names[:new_values], "new")
    spanish = Localiser("es", "es_CO")
    assessment = assess(model, typed, spanish, False)
    page = file_copy(
        replace(PUBLISHED, model=model), assessment, Application("A-17"), LenderProfile("Lender")
    )
    assert len(re.findall(rb"/Type /Page\b", pdf_bytes(page, spanish))) == 1


def test_the_start_of_a_category_is_completed_on_leaving_its_box(officer):
    type_in(officer, **(BEST | {"home": "RE"}))
    QTest.keyClick(officer.find("home").lineEdit(), Qt.Key.Key_Return)
    assert officer.page.form.typed["home"] == "rent"


def test_a_change_of_theme_keeps_the_form_and_the_files(officer, tmp_path):
    for step in (Step.BATCH, Step.MONITOR):
        officer.go_to(step)
        choose_file(officer, tmp_path / "in.csv", simulated(400, 1))
    verdict = officer.page.headline.text()
    officer.go_to(Step.APPLICANT)
    type_in(officer, **BEST)
    save_settings(Settings(theme="dark"))
    officer.window.apply_settings()
    officer.wait()
    assert "Approve: the score of 677" in officer.reads()
    assert officer.go_to(Step.BATCH).headline.text().startswith("All 400 rows")
    assert officer.go_to(Step.MONITOR).headline.text() == verdict

    # A number that was typed with one decimal mark is not read with another.
    save_settings(Settings(region="es_CO"))
    officer.window.apply_settings()
    assert set(officer.go_to(Step.APPLICANT).form.typed.values()) == {""}
