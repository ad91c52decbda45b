"""The window around the pages: files, recovery, settings and faults."""

import shutil
import sys
import threading
import time
import weakref
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPushButton

from gui import files
from gui.app import report_fault
from gui.exporting import write_output
from gui.publish_dialog import PublishDialog
from gui.session import Session
from gui.widgets.form import ChoiceBox
from gui.window import Window
from scoring.card.policy import Cutoff
from scoring.core.messages import msg
from scoring.core.settings import load_settings
from scoring.data.plan import DataPlan
from scoring.data.reading import read_source
from scoring.export.rows import write_rows
from scoring.models.plan import ModelKind, default_candidate
from scoring.project.cutoff import confirming
from scoring.project.example import example_recipe
from scoring.project.file import open_file, save_project
from scoring.project.publish import publication
from scoring.project.recipe import Recipe
from scoring.project.recovery import recovery_copies
from scoring.project.stages import Run, Step
from tests.gui.user import User
from tests.scoring.card.small import published


@pytest.fixture
def analyst(user):
    user.load(example_recipe(800))
    return user


@pytest.fixture
def colleague(user):
    window = Window()
    window.show()
    yield User(window)
    window.session.workers.shut_down()
    window.deleteLater()


def reseed(user, seed):
    user.session.set("sampling.seed", seed, "seed")
    user.wait()


def save(user, path):
    user.files.append(path)
    user.click("Save")


def test_a_file_that_cannot_be_used_leaves_the_project_untouched(analyst, tmp_path):
    before = analyst.session.recipe
    (tmp_path / "broken.baremo").write_text("not a zip")
    analyst.files.append(tmp_path / "broken.baremo")
    analyst.click("Open")
    assert "“broken.baremo” is damaged" in analyst.reads()
    assert analyst.session.recipe is before


def test_closing_with_unsaved_work_asks_and_can_save_it(analyst, tmp_path):
    reseed(analyst, 77)
    analyst.window.close()
    analyst.click("Cancel")
    assert analyst.window.isVisible()
    analyst.window.close()
    save(analyst, tmp_path / "kept")
    assert not analyst.window.isVisible()
    assert open_file(tmp_path / "kept.baremo").recipe.sampling.seed == 77
    assert load_settings().recent == (str(tmp_path / "kept.baremo"),)


def test_importing_other_data_does_not_save_over_the_earlier_project(analyst, tmp_path):
    save(analyst, tmp_path / "earlier.baremo")
    (tmp_path / "other.csv").write_text("income,status\n900,paid\n400,late\n")
    analyst.window.files.open(tmp_path / "other.csv")
    analyst.wait()
    analyst.click("Finish")
    analyst.click("Cancel")
    save(analyst, tmp_path / "other.baremo")
    rows = [
        open_file(tmp_path / f"{name}.baremo").recipe.data.source.table.rows
        for name in ("earlier", "other")
    ]
    assert rows == [800, 2]


def test_two_windows_do_not_silently_overwrite_each_other(analyst, colleague, tmp_path):
    path = tmp_path / "shared.baremo"
    save(analyst, path)
    colleague.window.files.open(path)
    colleague.wait()
    for person, seed in ((analyst, 11), (colleague, 22)):
        reseed(person, seed)
        person.click("Save")
    assert "changed from another window" in colleague.reads()
    assert open_file(path).recipe.sampling.seed == 11
    colleague.click("Save over it")
    assert open_file(path).recipe.sampling.seed == 22


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_window_lives(analyst, colleague):
    analyst.window.autosave.timer.setInterval(0)
    reseed(analyst, 77)
    (copy,) = recovery_copies()
    colleague.window.autosave.offer_recovery()
    assert colleague.front is colleague.window

    # What a crash leaves: the copy, and no living owner of its lock.
    shutil.move(copy.path, copy.path.with_stem("crashed"))
    colleague.window.autosave.offer_recovery()
    colleague.click("Recover it")
    assert (colleague.session.recipe.sampling.seed, colleague.session.modified) == (77, True)
    colleague.window.close()
    colleague.click("Discard the changes")
    assert recovery_copies() == []


@pytest.mark.parametrize("changed_since", [False, True])
def test_after_a_recovery_save_asks_only_if_the_file_has_changed(
    analyst, colleague, tmp_path, changed_since
):
    path = tmp_path / "mine.baremo"
    save(analyst, path)
    analyst.window.autosave.timer.setInterval(0)
    reseed(analyst, 77)
    (copy,) = recovery_copies()
    for each in (copy.path, copy.path.with_suffix(".origin")):
        shutil.move(each, each.with_stem("crashed"))
    if changed_since:
        reseed(analyst, 5)
        analyst.click("Save")
    colleague.window.autosave.offer_recovery()
    colleague.click("Recover it")
    colleague.click("Save")
    assert ("changed from another window" in colleague.reads()) == changed_since
    assert open_file(path).recipe.sampling.seed == (5 if changed_since else 77)


@pytest.mark.parametrize("leave", [Window.close, lambda window: window.files.new()])
def test_leaving_asks_before_it_stops_an_export(analyst, tmp_path, leave):
    def endless(run):
        while True:
            run.progress.check()
            time.sleep(0.01)

    write_output(analyst.session, analyst.window, tmp_path / "card.xlsx", endless)
    (job,) = analyst.session.workers.precious
    leave(analyst.window)
    assert "still at work (Exporting)" in analyst.reads()
    analyst.click("Let it finish", wait=False)
    leave(analyst.window)
    analyst.session.trained()
    analyst.click("Stop it", wait=False)
    analyst.click("Cancel", wait=False)
    assert not job.cancelled.is_set()
    leave(analyst.window)
    analyst.click("Stop it", wait=False)
    analyst.click("Discard the changes")
    assert job.cancelled.is_set()
    assert not (analyst.window.isVisible() and analyst.window.workspace)


def test_a_training_that_ends_while_another_project_opens_is_not_dropped(analyst, tmp_path):
    save(analyst, tmp_path / "other.baremo")
    analyst.window.files.open(tmp_path / "other.baremo")
    analyst.session.trained()
    analyst.wait()
    assert "not saved" in analyst.reads()


@pytest.fixture
def slow_disk(monkeypatch):
    """A save ends only once this is set."""
    finish = threading.Event()
    monkeypatch.setattr(files, "save_project", lambda *args: (save_project(*args), finish.wait(30)))
    return finish


@pytest.mark.parametrize("work", [Session.trained, lambda s: s.set("sampling.seed", 77, "seed")])
def test_work_done_during_a_save_is_not_taken_for_saved(analyst, tmp_path, slow_disk, work):
    reseed(analyst, 5)
    analyst.files.append(tmp_path / "mine.baremo")
    analyst.click("New")
    analyst.click("Save", wait=False)
    work(analyst.session)
    slow_disk.set()
    analyst.wait()
    assert "not saved" in analyst.reads()
    assert analyst.window.workspace


def test_closing_waits_for_a_save(analyst, tmp_path, slow_disk):
    analyst.files.append(tmp_path / "mine.baremo")
    analyst.click("Save", wait=False)
    analyst.window.close()
    assert analyst.window.isVisible()
    assert analyst.front is analyst.window
    slow_disk.set()
    analyst.wait()
    assert not analyst.window.isVisible()


def test_saving_deletes_the_recovery_copy(analyst, tmp_path):
    analyst.window.autosave.timer.setInterval(0)
    reseed(analyst, 77)
    assert len(recovery_copies()) == 1
    save(analyst, tmp_path / "saved.baremo")
    assert recovery_copies() == []


def test_closing_a_project_frees_its_tables(analyst):
    for step in (Step.BINS, Step.VALIDATION, Step.APPLICANT):
        analyst.go_to(step)
    table = weakref.ref(analyst.session.recipe.data.source.table)
    analyst.click("New")
    analyst.until(lambda: table() is None, seconds=10)


def test_after_a_fault_the_project_is_open_and_can_be_saved(analyst, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: report_fault(analyst.window, error))
    analyst.session.run(analyst.window, lambda _: 1 / 0, pytest.fail)
    analyst.wait()
    assert "fault of its own" in analyst.front.text()
    analyst.front.accept()
    save(analyst, tmp_path / "after.baremo")
    assert open_file(tmp_path / "after.baremo").recipe.data.source.table.rows == 800


def test_an_export_never_replaces_the_data_it_came_from(analyst, tmp_path):
    source = tmp_path / "loans.xlsx"
    source.write_text("the only copy")
    analyst.session.set("data.source.path", str(source), "path")
    analyst.go_to(Step.SCORECARD)
    analyst.files.append(source)
    analyst.click("Export to Excel")
    assert isinstance(analyst.front, QMessageBox)
    assert source.read_text() == "the only copy"


def test_a_saved_table_never_replaces_the_data_either(user, tmp_path):
    write_rows(data := tmp_path / "loans.xlsx", example_recipe(300).data.source.table)
    before = data.read_bytes()
    user.load(Recipe("loans", DataPlan(read_source(data))))
    user.files += [data, tmp_path / "columns.xlsx"]
    user.click("Save the table for Excel")
    assert "is an input of this job" in user.reads()
    user.front.accept()
    user.click("Save the table for Excel")
    assert data.read_bytes() == before
    assert "ingreso_mensual" in read_source(tmp_path / "columns.xlsx").table.columns[0].labels


def test_language_and_number_format_change_at_once_and_apart(analyst):
    analyst.go_to(Step.SAMPLES)
    analyst.click("Settings")
    analyst.find("language", ChoiceBox).choose("es")
    analyst.find("region", ChoiceBox).choose("en_US")
    analyst.click("OK")
    assert "Muestras" in analyst.reads()
    assert analyst.page.step is Step.SAMPLES
    assert analyst.find("sampling.holdout").locale().decimalPoint() == "."


def test_unsaved_work_is_offered_when_baremo_starts_on_a_file(analyst, colleague, tmp_path):
    save(analyst, tmp_path / "saved.baremo")
    analyst.window.autosave.timer.setInterval(0)
    reseed(analyst, 77)
    (copy,) = recovery_copies()
    shutil.move(copy.path, copy.path.with_stem("crashed"))
    colleague.window.begin(tmp_path / "saved.baremo")
    colleague.wait()
    colleague.click("Recover it")
    assert colleague.session.recipe.sampling.seed == 77


def test_a_data_file_dropped_on_a_published_model_is_answered(user, tmp_path):
    recipe, run = example_recipe(800), Run()
    published = publication(confirming(recipe, run, Cutoff(500, 500)), run)
    user.session.load(Recipe(), published=published)
    user.window.files.open(tmp_path / "applicants.xlsx")
    user.wait()
    assert "To score “applicants.xlsx”" in user.reads()


def test_a_training_goes_on_through_a_change_of_settings(analyst):
    network = default_candidate(ModelKind.NETWORK)
    analyst.session.set("models", analyst.session.recipe.models.choosing(network), "network")
    analyst.go_to(Step.MODELS)
    analyst.session.saved = analyst.session.state
    analyst.page.start()
    analyst.window.apply_settings()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert network.name in analyst.page.trainer.underway
    analyst.wait()
    assert analyst.page.viewed.shown.fitted
    assert analyst.session.modified


def test_opening_a_project_does_not_leave_the_focus_on_new(user):
    user.window.centralWidget().findChild(QPushButton).setFocus()
    user.load(example_recipe(800))
    assert not user.window.toolbar.isAncestorOf(user.window.focusWidget())


def test_the_undo_key_undoes_a_number_whose_box_still_has_the_focus(analyst, qtbot):
    analyst.go_to(Step.SAMPLES)
    box = analyst.find("sampling.holdout")
    analyst.window.activateWindow()
    box.setFocus()
    qtbot.waitUntil(box.hasFocus)
    box.selectAll()
    QTest.keyClicks(box, "25")
    QTest.keyClick(box, Qt.Key.Key_Return)
    analyst.wait()
    assert analyst.session.recipe.sampling.holdout == 0.25
    for key, share in ((QKeySequence.StandardKey.Undo, 0.3), (QKeySequence.StandardKey.Redo, 0.25)):
        QTest.keySequence(box, key)
        analyst.wait()
        assert (analyst.session.recipe.sampling.holdout, box.value()) == (share, 100 * share)


def test_titles_and_proposed_names_tell_a_project_from_a_model_for_officers(analyst, monkeypatch):
    proposed = []

    def cancel(_parent, _title, path, _filters):
        proposed.append(Path(path).name)
        return "", ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", cancel)
    assert "with client data: confidential" in analyst.window.windowTitle()
    analyst.click("Save")
    analyst.session.load(Recipe(), published=(model := published(rows=200)))
    analyst.wait()
    assert "for officers, with no client data" in analyst.window.windowTitle()
    PublishDialog(analyst.session, analyst.window, msg("Publish"), model, 4).open()
    analyst.wait()
    analyst.click("Publish")
    assert proposed[0].endswith(" - project with client data.baremo")
    assert proposed[1].endswith(" v4 - model for officers.baremo")
