import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from gui.window import Window
from scoring.project.file import save_published
from tests.gui.officer import PUBLISHED
from tests.gui.user import User


@pytest.fixture
def user(qtbot, monkeypatch):
    """Someone at a newly opened window, on the smallest screen that Baremo supports."""
    # As in the running program: garbage is collected on the GUI thread alone.
    gc.disable()
    window = Window()
    window.resize(1093, 550)
    window.show()
    someone = User(window)
    for picker in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, picker, lambda *_: (str(someone.files.pop(0)), ""))
    yield someone
    window.session.workers.shut_down()
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect()


@pytest.fixture
def officer(user, tmp_path):
    save_published(tmp_path / "small.baremo", PUBLISHED)
    user.files.append(tmp_path / "small.baremo")
    user.window.files.choose_project()
    user.wait()
    return user
