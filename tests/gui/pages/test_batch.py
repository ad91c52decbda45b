import csv
import re
from dataclasses import replace

import openpyxl
from PySide6.QtWidgets import QComboBox

from scoring.card.scores import score
from scoring.core.settings import Settings, save_settings
from scoring.data.dataset import Kind
from scoring.data.join_rule import JoinedColumn, JoinKey, JoinRule
from scoring.export.rows import write_rows
from scoring.project.recipe import Recipe
from scoring.project.stages import Step
from tests.gui.officer import PUBLISHED, can, choose_file, renamed
from tests.scoring.card.small import (
    CARD,
    applicants,
    simulated,
)
from tests.support import dataset


def test_a_batch_is_matched_scored_and_saved_but_never_over_its_input(officer, tmp_path):
    page, data, source = officer.go_to(Step.BATCH), simulated(40, 1), tmp_path / "in.csv"
    choose_file(officer, source, renamed(data, "zone", "área"))
    assert not can(officer, "OK")
    officer.find("zone", QComboBox).setCurrentText("área")
    officer.click("OK")
    assert page.headline.text() == "All 40 rows of “in.csv” have a score."

    officer.files.append(tmp_path / "out.csv")
    officer.click("Save the scored file")
    with (tmp_path / "out.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    zones = [re.sub(r"^0\d+$", r'="\g<0>"', data["zone"].cell(row)) for row in range(40)]
    assert [row["área"] for row in rows] == zones
    assert [float(row["score"]) for row in rows] == score(CARD, data).score.tolist()

    officer.files.append(source)
    officer.click("Save the scored file")
    assert "would be lost" in officer.reads()
    officer.click("OK")
    write_rows(source, renamed(simulated(40, 2), "zone", "área"))
    officer.files.append(tmp_path / "late.csv")
    officer.click("Save the scored file")
    assert "has changed since it was scored" in officer.reads()
    assert not (tmp_path / "late.csv").exists()


def test_a_scored_workbook_speaks_the_officers_language_and_spares_its_input(officer, tmp_path):
    save_settings(Settings("es", "es_PE"))
    officer.window.apply_settings()
    officer.go_to(Step.BATCH)
    choose_file(officer, source := tmp_path / "in.xlsx", applicants({}, {"age": 200}))
    assert "age: fuera de rango, en la fila 3." in officer.reads()
    officer.files += [tmp_path / "out.xlsx", source]
    officer.click("Save the scored file")
    header, row, _ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    line = dict(zip(header, row, strict=True))
    assert (line["Puntaje"], line["Decisión"]) == (677, "Aprobar")
    officer.click("Save the table for Excel")
    assert "se perdería" in officer.reads()


def test_a_batch_in_another_unit_waits_for_an_answer(officer, tmp_path):
    page, data = officer.go_to(Step.BATCH), simulated(40, 1)
    cents = replace(data["debt"], values=data["debt"].values * 100)
    choose_file(officer, tmp_path / "in.csv", data.with_columns(cents))
    assert "Is it in another unit?" in officer.reads()
    assert can(officer, "The values are right")
    assert not can(officer, "Save the scored file")
    officer.click("Divide by 100")
    assert can(officer, "Save the scored file")
    figures = {each.label.template: each.value for each in page.view.report.blocks[0].figures}
    assert figures["Mean score"] == score(CARD, data).score.mean()


def test_a_batch_asks_for_the_table_that_the_model_joined(user, tmp_path):
    rule = JoinRule(
        "bureau.csv", (JoinKey("id", "id"),), columns=(JoinedColumn("debt", "owed", Kind.NUMBER),)
    )
    user.session.load(Recipe(), published=replace(PUBLISHED, joins=(rule,)))
    page = user.go_to(Step.BATCH)
    choose_file(
        user, tmp_path / "in.csv", renamed(applicants({"debt": 1}, {"debt": 2}), "debt", "id")
    )
    assert "1 column is still unmatched." in user.reads()
    owed = dataset(id=[2, 1], owed=[900, 100])
    choose_file(user, tmp_path / "march.csv", owed, "Table to join, like “bureau.csv”")
    user.click("OK")
    figures = {each.label.template: each.value for each in page.view.report.blocks[0].figures}
    assert figures["Mean score"] == (677 + 597) / 2
