"""The dialog for the lender's profile and this computer's place in its network."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLabel, QLineEdit, QPlainTextEdit, QWidget

from gui.language import literal, localiser, tr
from gui.session import Session
from gui.widgets.basic import STRETCH, button, column, label, panel, row
from gui.widgets.dialogs import Dialog, ask, pick_to_open
from gui.widgets.form import ChoiceBox
from gui.widgets.notice import Notice
from scoring.core.errors import UserError
from scoring.core.messages import Message, msg
from scoring.project.network.folder import profile_in, promptly, set_up
from scoring.project.network.lender import Lender, LenderProfile, load_lender
from scoring.project.versions import withdraw
from scoring.reports.network import dated_edition, edition_name

TITLE = msg("Lender and branches")
LOGO_PIXELS = 600
"""Enough for a letterhead."""


class LenderDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent.window(), TITLE)
        self._session, lender = session, Lender()
        with suppress(UserError):  # This is where a damaged profile is entered again.
            lender = load_lender()
        self._notice, self._looked_at = Notice(), lender.folder
        self._branch, self._folder = QLineEdit(lender.branch), QLineEdit(str(lender.folder or ""))
        self._head_office = QCheckBox(literal(msg("This is head office")))
        self._head_office.setChecked(lender.head_office)
        self._name, self._reasons = QLineEdit(), QPlainTextEdit(tabChangesFocus=True)
        self._shares, self._picture = QCheckBox(literal(msg("Share the decisions"))), QLabel()
        released = [each for each in session.folder.versions[::-1] if each.applies_from]
        self._versions = ChoiceBox([(each, dated_edition(each)) for each in released])
        self._withdrawal = _named(
            msg("Published versions"), self._versions, button(msg("Withdraw"), self._withdraw)
        )
        computer = column(
            label(msg("This computer"), "heading"),
            _named(msg("Branch"), self._branch),
            _named(msg("Shared folder"), self._folder, button(msg("Browse"), self._browse)),
            label(msg("A network drive, or a folder that OneDrive keeps in step."), "muted"),
            self._head_office,
            label(
                msg("Only head office publishes, edits the lender and sees every branch."), "muted"
            ),
            self._withdrawal,
            STRETCH,
        )
        logo = row(
            self._picture,
            button(msg("Choose a logo"), self._choose_logo),
            button(msg("No logo"), lambda: self._show_logo(b"")),
            STRETCH,
        )
        caution = msg("They hold client data, which anyone with access to the folder can read.")
        self._profile = panel(
            column(
                label(msg("The lender"), "heading"),
                _named(msg("Name"), self._name),
                logo,
                _named(msg("Reasons for an override, one on each line"), self._reasons),
                self._shares,
                label(caution, "muted"),
            )
        )
        sides = row(spacing=24)
        sides.addLayout(computer, 1)
        sides.addWidget(self._profile, 1)
        self.body.addLayout(sides, 1)
        self.body.addWidget(self._notice)
        self._folder.editingFinished.connect(self._look_in_folder)
        self._folder.textChanged.connect(self._enable)
        self._head_office.toggled.connect(self._enable)
        self._show_profile(lender.profile)
        self._withdrawal.setVisible(lender.head_office and bool(released))
        self._enable()
        self.resize(820, 450)

    def accept(self) -> None:
        profile, folder = self._typed_profile(), self._typed_folder()
        office = bool(folder) and self._head_office.isChecked()
        lender = Lender(profile, self._branch.text().strip(), folder, office)
        edited = profile != self._shown and folder == self._looked_at

        def finish(_: Lender) -> None:
            self._session.folder.start_round()
            Dialog.accept(self)

        self._session.run(
            self, lambda _: set_up(lender, profile_edited=edited), finish, failed=self._refuse
        )

    def _refuse(self, error: UserError) -> None:
        self._notice.say(error.message)

    def _typed_folder(self) -> Path | None:
        # Windows copies a path with quotation marks round it.
        return Path(text) if (text := self._folder.text().strip().strip('"')) else None

    def _typed_profile(self) -> LenderProfile:
        lines = map(str.strip, self._reasons.toPlainText().splitlines())
        reasons = tuple(dict.fromkeys(filter(None, lines)))
        return LenderProfile(
            self._name.text().strip(), self._logo, reasons, self._shares.isChecked()
        )

    def _show_profile(self, profile: LenderProfile) -> None:
        self._name.setText(profile.name)
        self._reasons.setPlainText("\n".join(profile.reasons(localiser())))
        self._shares.setChecked(profile.shares_decisions)
        self._show_logo(profile.logo)
        self._shown = replace(profile, override_reasons=profile.reasons(localiser()))

    def _show_logo(self, logo: bytes) -> None:
        self._logo, image = logo, QImage.fromData(logo)
        if not image.isNull():
            self._picture.setPixmap(QPixmap.fromImage(_within(image, 96, 32)))
        self._picture.setVisible(not image.isNull())

    def _enable(self) -> None:
        shared = self._typed_folder() is not None
        self._head_office.setEnabled(shared)
        self._shares.setEnabled(shared)
        self._profile.setEnabled(not shared or self._head_office.isChecked())

    def _browse(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr(msg("Shared folder"))):
            self._folder.setText(str(Path(name)))
            self._look_in_folder()

    def _look_in_folder(self) -> None:
        """The first computer to name a folder is head office. The others take its profile."""
        if (folder := self._typed_folder()) is None or folder == self._looked_at:
            return

        def show(found: LenderProfile | None) -> None:
            self._looked_at = folder
            self._notice.say(None)
            self._head_office.setChecked(found is None)
            if found:
                self._show_profile(found)

        self._session.run(
            self, lambda _: promptly(folder, lambda: profile_in(folder)), show, failed=self._refuse
        )

    def _choose_logo(self) -> None:
        images = {msg("Image"): "*.png *.jpg *.jpeg *.bmp"}
        if not (path := pick_to_open(self, msg("Choose a logo"), images)):
            return
        if (image := QImage(str(path))).isNull():
            self._notice.say(msg("“{name}” is not an image that Baremo can read.", name=path.name))
            return
        stored = QBuffer()
        _within(image, LOGO_PIXELS, LOGO_PIXELS).save(stored, "PNG")  # type: ignore[call-overload]
        self._notice.say(None)
        self._show_logo(bytes(stored.data().data()))

    def _withdraw(self) -> None:
        if (chosen := self._versions.value) is None:
            return

        def finish(_: None) -> None:
            left = [each for each in self._versions.values if each is not chosen]
            self._versions.offer([(each, edition_name(each)) for each in left])
            self._session.folder.start_round()

        def go_on() -> None:
            self._session.run(self, lambda _: withdraw(chosen), finish, failed=self._refuse)

        question = msg(
            "Withdraw {edition}? The branches go back to the version before it, if there is one.",
            edition=edition_name(chosen),
        )
        ask(self, question, {msg("Withdraw"): go_on}, safest=msg("Cancel"))


def _named(name: Message, control: QWidget, *beside: QWidget) -> QWidget:
    control.setAccessibleName(tr(name))
    line = row(control, *beside)
    line.setStretch(0, 1)
    return panel(column(label(name), line, spacing=2))


def _within(image: QImage, width: int, height: int) -> QImage:
    size = image.size().boundedTo(
        image.size().scaled(width, height, Qt.AspectRatioMode.KeepAspectRatio)
    )
    return image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
