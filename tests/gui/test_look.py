"""What every page shares: one blue button, honest ticks, headers in sight, and exports."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton, QScrollArea

from gui.pages.cutoff.rule_dialog import RuleDialog
from gui.render.chart import ChartView
from gui.render.table import TableView
from scoring.card.policy import KnockOut
from scoring.core.messages import msg
from scoring.project.example import example_recipe
from scoring.project.population import training as training_of
from scoring.project.stages import Run, Step
from scoring.reports.blocks import Field, Table
from scoring.reports.validation.curves import roc_chart


def blue(user):
    buttons = user.visible(QPushButton)
    return [each.text() for each in buttons if each.property("look") == "primary"]


def test_from_the_cut_off_to_an_export(user, tmp_path, monkeypatch):
    user.load(example_recipe(loans=600))
    page, rail = user.go_to(Step.CUTOFF), user.window.workspace.rail

    def mark():
        return rail.entries[Step.SCORECARD].data(Qt.ItemDataRole.AccessibleDescriptionRole)

    assert "not reviewed it yet" in mark()
    assert blue(user) == ["Confirm this cut-off"]
    view = page.tradeoff.chart.view
    upper, lower = view.box.sceneBoundingRect(), view.second_box.sceneBoundingRect()
    assert (upper.left(), upper.right()) == (lower.left(), lower.right())
    assert upper.bottom() < lower.top()

    user.click("Continue")
    assert user.page is page
    user.click("Confirm and continue")
    assert user.session.recipe.policy.cutoff
    assert user.page.step is Step.SCORECARD
    assert "not reviewed it yet" in mark()
    user.find("scale.pdo").stepUp()
    user.wait()
    assert mark() == "Up to date"
    user.click("Undo")
    assert len(blue(user)) == 1

    table = user.find("Points", TableView)
    everyone, *lines = table.table.rows
    first = [line for line in lines if line[0] == lines[0][0]]
    training = page.shown.analysis.validation.samples.training
    assert sum(line[3] for line in first) == everyone[3] == training.rows
    assert round(sum(line[3] * (line[5] or 0) for line in first)) == training.bads

    (area,) = user.visible(QScrollArea, user.page.view)
    area.verticalScrollBar().setValue(table.mapTo(area.widget(), QPoint()).y() + 60)
    assert table.horizontalHeader().mapTo(area.viewport(), QPoint()).y() == 0
    narrow = table.width()
    user.click("Hide or show the options")
    assert table.width() > narrow + 200
    user.click("Hide or show the options")

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    user.files.append(tmp_path / "points.xlsx")
    user.click("Save the table for Excel")
    for link in user.window.statusBar().links:
        assert link.isVisible()
        link.click()
    assert opened == [(tmp_path / "points.xlsx").as_posix(), tmp_path.as_posix()]


def test_the_roc_is_square_in_any_room(qapp):
    view = ChartView(roc_chart("ROC", []))
    view.show()
    for size in ((1000, 300), (280, 400)):
        view.resize(*size)
        qapp.processEvents()
        area = view.box.sceneBoundingRect()
        assert abs(area.width() - area.height()) < 3
        assert area.right() < size[0]
    view.hide()
    view.deleteLater()


def test_a_long_name_wraps_where_it_would_be_cut(qtbot):
    name = "months_since_the_last_payment_on_any_earlier_loan"
    view = TableView(Table("T", (Field("Variable"), Field("IV")), [(name, 0.5), ("age", 0.1)]))
    qtbot.addWidget(view)
    view.resize(240, 200)
    view.show()
    assert view.rowHeight(0) > view.rowHeight(1)
    assert view.horizontalScrollBar().maximum() == 0


def test_a_preview_is_as_tall_as_what_it_shows(user):
    user.load(example_recipe(loans=600))
    user.click("Filter the rows…")
    dialog = user.front
    assert dialog.height() < 0.7 * user.window.height()
    assert not any(each.verticalScrollBar().maximum() for each in user.visible(QScrollArea))


def test_a_rule_s_further_condition_can_be_removed(user):
    user.load(recipe := example_recipe(loans=600))
    made = []
    RuleDialog(
        user.window, msg("Add a rule"), recipe, Run()(training_of(recipe)), made.append
    ).open()
    user.wait()
    first = user.front.conditions[0]
    first.subject.setCurrentText("monto")
    first.number.setText("500")
    for name in ("Add a condition", "Remove the condition", "Add the rule"):
        user.click(name)
    assert made == [KnockOut("monto", below=500)]
