"""What an officer does at the pages for using a model."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from scoring.data.dataset import Dataset
from scoring.export.rows import write_rows
from tests.scoring.card.small import (
    published,
)

PUBLISHED = published()


def type_in(user, **answers):
    for name, answer in answers.items():
        box = user.find(name)
        box = box.lineEdit() if isinstance(box, QComboBox) else box
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, str(answer))
        if box.completer():
            box.completer().popup().hide()
    user.wait()


def can(user, name):
    return user.find(name, QAbstractButton).isEnabled()


def choose_file(user, path, data, button="Choose a file"):
    write_rows(path, data)
    user.files.append(path)
    user.click(button)
    user.click("Finish")


def renamed(data, old, new):
    return Dataset(tuple(replace(c, name=new) if c.name == old else c for c in data.columns))
