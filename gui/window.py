"""The main window."""

import gc
from pathlib import Path

from PySide6.QtCore import QLocale, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from gui.autosave import Autosave
from gui.files import ProjectFiles
from gui.language import tr, use_dictionary, use_localiser
from gui.preferences import Preferences
from gui.session import Session
from gui.status_bar import StatusBar, announce_saved
from gui.theme import logo, use_theme
from gui.toolbar import ToolBar
from gui.welcome import Welcome
from gui.workspace import Workspace
from scoring.core.messages import msg
from scoring.core.settings import load_settings
from scoring.project.stages import Step

SMALLEST = (1000, 520)
"""Within a 1366x768 laptop at 125%, which leaves 1093x550."""


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.files = ProjectFiles(self.session, self)
        self.autosave = Autosave(self.session, self)
        self.workspace: Workspace | None = None
        self.toolbar: ToolBar
        self._closing, self._awaits_model = False, True
        self.setAcceptDrops(True)
        self.setMinimumSize(*SMALLEST)
        self.session.replaced.connect(self._show_content)
        self.session.replaced.connect(lambda: self.statusBar().clearMessage())
        self.session.changed.connect(self._follow_recipe)
        self.session.step_wanted.connect(self.go_to)
        self.session.folder.changed.connect(self._open_model_in_force)
        self.files.saved.connect(self._announce_saved)
        self.apply_settings()

    def apply_settings(self) -> None:
        """Make the widgets again, since they take their words and colours when they are made."""
        application, settings = QApplication.instance(), load_settings()
        assert isinstance(application, QApplication)
        use_localiser(settings.localiser(), application)
        self.setLocale(QLocale())
        use_theme(settings.theme, application, self)
        self.setWindowIcon(logo())
        for old in self.findChildren(ToolBar):
            self.removeToolBar(old)
            old.deleteLater()
        self.toolbar = ToolBar(
            self.session,
            self.files,
            lambda: Preferences(self, self.apply_settings).open(),
            self._new,
        )
        self.addToolBar(self.toolbar)
        self.toolbar.exports.aboutToShow.connect(self._offer_exports)
        self.setStatusBar(StatusBar(self.session.workers))
        self._show_content(self.workspace)

    def begin(self, path: Path | None) -> None:
        """Start with a file or with none, and offer to recover unsaved work.

        After a crash, people start again from their project's file as often as not.
        """
        if path:
            self.files.open(path)
        self.autosave.offer_recovery()
        self._awaits_model = path is None
        self.session.folder.start_round()

    def go_to(self, step: Step, start: bool = False) -> None:
        if self.workspace:
            self.workspace.go_to(step, start)

    def closeEvent(self, event: QCloseEvent) -> None:
        if (self.session.modified or self.session.workers.precious) and not self._closing:
            event.ignore()
            self.files.once_saved(self._close_for_good)
        else:
            self.session.workers.shut_down()
            self.hide()
            self.session.folder.last_round()
            self.autosave.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()[:1]):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def _show_content(self, earlier: Workspace | None = None) -> None:
        use_dictionary(self.session.dictionary)
        if old := self.centralWidget():
            # Else the focus would pass to "New", where a stray space bar closes the project.
            self.setFocus()
            old.hide()
        if self._has_content():
            self.workspace = Workspace(self.session)
            if earlier:
                self.workspace.take_over(earlier)
            self.setCentralWidget(self.workspace)
            if earlier:
                self.go_to(earlier.page.step)
            elif self.session.published:
                self.go_to(Step.APPLICANT, start=True)
            else:
                self.go_to(Step.DATA)
        else:
            self.workspace = None
            self.setCentralWidget(Welcome(self.files, self.session))
        self._show_title()
        # The tables of what was open may be large, and cycles among its widgets still hold them.
        QTimer.singleShot(200, self, gc.collect)

    def _open_model_in_force(self) -> None:
        """A branch's window goes straight to the form, unless the user has begun something else."""
        folder = self.session.folder
        begun = self._has_content() or self.session.workers.jobs or QApplication.activeModalWidget()
        if self._awaits_model and folder.in_force and not folder.lender.head_office and not begun:
            self._awaits_model = False
            self.session.follow()

    def _new(self) -> None:
        """Ctrl+N: at an officer's desk, what is new is the next applicant."""
        if self.workspace and (
            self.session.published or self.workspace.page.step is Step.APPLICANT
        ):
            self.go_to(Step.APPLICANT, start=True)
        else:
            self.files.new()

    def _offer_exports(self) -> None:
        from gui.export_menu import fill_export_menu

        fill_export_menu(self.toolbar.exports, self.session, self)

    def _has_content(self) -> bool:
        return self.session.recipe.data is not None or self.session.published is not None

    def _follow_recipe(self) -> None:
        use_dictionary(self.session.dictionary)
        if self._has_content() != (self.workspace is not None):
            self._show_content()
        self._show_title()

    def _show_title(self) -> None:
        name = self.session.path.name if self.session.path else self.session.recipe.name
        if self.session.following:
            name = self.session.folder.lender.branch
        if self.session.published:
            kind = msg("Model for officers, with no client data")
        else:
            kind = msg("Project with client data: confidential")
        parts = [f"{name}[*]", tr(kind), "Baremo"] if name else [tr(kind), "Baremo[*]"]
        self.setWindowTitle(" – ".join(parts) if self._has_content() else "Baremo[*]")
        self.setWindowModified(self.session.modified)
        self.toolbar.refresh()

    def _announce_saved(self, path: Path) -> None:
        announce_saved(self, path)
        self.autosave.follow()
        self._show_title()

    def _close_for_good(self) -> None:
        self._closing = True
        self.close()
