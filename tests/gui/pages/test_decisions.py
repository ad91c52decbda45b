import threading
from dataclasses import replace
from datetime import date

import pytest
from PySide6.QtCore import QDate
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

from gui import network
from gui.pages.applicant import printing
from gui.publish_dialog import PublishDialog
from scoring.card.policy import Decision
from scoring.core.localiser import ENGLISH
from scoring.core.messages import msg
from scoring.project.decision_log import entries
from scoring.project.file import save_published
from scoring.project.network.exchange import Exchange
from scoring.project.network.folder import profile_in, set_up
from scoring.project.network.lender import Lender, load_lender
from scoring.project.network.releases import put
from scoring.project.publish import as_version
from scoring.project.recipe import Recipe
from scoring.project.stages import Step
from tests.gui.officer import type_in
from tests.scoring.card.small import BEST
from tests.scoring.project.network.test_shared_folder import FIRST, RIVAL, SECOND, scoped
from tests.scoring.project.test_decisions import REASON, REVIEWED, decide

PAST = date(2025, 3, 1)


def catch_up(user):
    user.session.folder.start_round()
    user.until(lambda: not user.session.folder.busy)
    user.wait()


@pytest.fixture
def shared(tmp_path):
    """A folder that head office has set up, seen from a branch."""
    (folder := tmp_path / "shared").mkdir()
    set_up(Lender(branch="Office", folder=folder, head_office=True), profile_edited=True)
    set_up(Lender(branch="North", folder=folder), profile_edited=False)
    return folder


def test_an_entry_is_found_corrected_printed_and_opened_in_the_form(user, monkeypatch):
    decide("A-1", "11", "Uno")
    decide("A-2", "22", "Peña", decision=Decision.DECLINE, debt="0.1250")
    decide("A-3", "33", "Tres", **REVIEWED)
    user.session.load(Recipe(), published=FIRST)
    page = user.go_to(Step.DECISIONS)
    assert page.headline.text() == "3 entries. 1 review is pending."
    user.find("Search", QLineEdit).setText("tres")
    user.wait()
    user.click("Correct")
    user.find("Your decision").choose(Decision.APPROVE)
    user.click("Record")
    assert page.headline.text() == "1 entry."

    printed = []
    monkeypatch.setattr(printing, "print_report", lambda _, report: printed.append(report))
    user.find("Search", QLineEdit).setText("pena")
    user.wait()
    assert REASON in user.reads()
    user.click("Print again")
    user.find("Copy for the file").setChecked(True)
    user.click("Print")
    assert "Decline" in ENGLISH.text(printed[0].headline)
    user.click("Open in the form")
    assert user.page.form.typed == {name: str(e) for name, e in BEST.items()} | {"debt": "0.1250"}
    type_in(user, age=30)
    user.click("Record the decision")
    user.click("Record")
    standing = [e for e in entries() if not e.superseded]
    assert [(e.officer_decision.application.number, e.score) for e in standing] == [
        *(("A-2", 632), ("A-3", 572), ("A-1", 677))
    ]


def test_head_office_sets_up_the_folder_and_publishes_for_a_day(user, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    QImage(1200, 300, QImage.Format.Format_Mono).save(str(tmp_path / "logo.png"))
    user.click("Lender and branches")
    user.find("Branch").setText("Office")
    user.find("Shared folder").setText(str(folder))
    user.find("Shared folder").editingFinished.emit()
    user.wait()
    user.find("Name").setText("Simulated lender")
    user.files.append(tmp_path / "logo.png")
    user.click("Choose a logo")
    user.click("OK")
    profile = profile_in(folder)
    assert (profile.name, QImage.fromData(profile.logo).width()) == ("Simulated lender", 600)
    assert (load_lender().head_office, profile.shares_decisions) == (True, False)

    PublishDialog(user.session, user.window, msg("Publish"), SECOND, SECOND.version).open()
    user.wait()
    user.find("Applies from").setDate(QDate(2099, 1, 2))
    user.click("Publish")
    catch_up(user)
    known = [(each.edition, each.applies_from) for each in user.session.folder.versions]
    assert (known, user.session.folder.in_force) == ([(SECOND.edition, date(2099, 1, 2))], ())


def test_a_branch_takes_the_version_in_force_and_says_so(user, shared, tmp_path):
    put(shared, replace(FIRST, applies_from=PAST))
    catch_up(user)
    type_in(user, **BEST)
    assert "677" in user.reads()
    put(shared, replace(SECOND, applies_from=PAST))
    catch_up(user)
    assert "Small, version 2 is now in force." in user.reads()
    assert "682" in user.reads()

    put(shared, replace(SECOND, applies_from=None))
    catch_up(user)
    assert "Small, version 2 was withdrawn. Small, version 1 is now in force." in user.reads()
    put(shared, replace(SECOND, applies_from=PAST))
    catch_up(user)

    shared.rename(tmp_path / "away")
    catch_up(user)
    assert "out of reach" in user.reads()
    assert "682" in user.reads()

    save_published(tmp_path / "old.baremo", FIRST)
    user.window.files.open(tmp_path / "old.baremo")
    user.wait()
    assert "version 1, an older one. Version 2 is in force since 03/01/2025." in user.reads()
    user.click("Use the model in force")
    assert user.session.published.edition == SECOND.edition
    assert "an older one" not in user.reads()


def test_the_form_takes_the_model_that_fits_while_the_drive_hangs(user, shared, monkeypatch):
    for product in ("car", "shop"):
        put(shared, replace(scoped(product), applies_from=PAST))
    catch_up(user)
    dead = threading.Event()
    monkeypatch.setattr(network, "exchange", lambda: dead.wait() and Exchange())
    monkeypatch.setattr(network, "SILENT_LOOKS", 1)
    user.session.folder.start_round()
    user.until(lambda: "out of reach" in user.reads())
    type_in(user, **BEST, product="shop")
    assert user.find("Model").currentText() == "shop, version 1"
    assert "Approve" in user.reads()
    assert user.find("Record the decision", QAbstractButton).isEnabled()
    dead.set()


def test_publishing_says_what_stays_in_force_and_shows_a_refusal_whole(user, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    set_up(Lender(branch="Office", folder=folder, head_office=True), profile_edited=True)
    put(folder, replace(FIRST, applies_from=PAST))
    put(folder, replace(RIVAL, applies_from=date(2099, 1, 2)))
    catch_up(user)
    other = as_version(SECOND, "Other", 1)
    PublishDialog(user.session, user.window, msg("Publish"), other, 1).open()
    user.wait()
    assert "go on using “Small” too" in user.reads()
    user.find("Name").setText("small")
    user.wait()
    assert "go on using" not in user.reads()
    assert "Version 2, which is due on 01/02/2099, will then never apply." in user.reads()
    assert user.find("Version").value() == 3
    user.find("Version").setValue(1)
    user.click("Publish")
    (refusal,) = (each for each in user.visible(QLabel) if "already published" in each.text())
    assert refusal.height() >= refusal.heightForWidth(refusal.width())
