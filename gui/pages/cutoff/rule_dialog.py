"""Writing one rule: a knock-out, a referral, or a part of today's policy."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gui.language import localiser, tr
from gui.widgets.basic import STRETCH, button, column, label, panel, row, tool_button
from gui.widgets.check_list import CheckList
from gui.widgets.dialogs import Dialog
from gui.widgets.fitted_area import fitted_area
from gui.widgets.form import ChoiceBox
from gui.widgets.notice import Notice
from scoring.card.policy import Grade, KnockOut
from scoring.core.errors import UserError
from scoring.core.messages import ColumnName, Message, msg, plain_codes, some
from scoring.data.dataset import Column, Kind
from scoring.data.reading.notation.parse import parse_number
from scoring.population.sample import Sample
from scoring.project.cutoff import assumed_codes
from scoring.project.recipe import Recipe, with_value

MOST_CATEGORIES = 1000
"""A column with more is no list to tick."""


class RuleCondition(StrEnum):
    """The values are fields of `KnockOut`."""

    BELOW = "below"
    AT_LEAST = "at_least"
    ABOVE = "above"


class RuleDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: Message,
        recipe: Recipe,
        sample: Sample,
        done: Callable[[KnockOut], object],
        grades: Sequence[Grade] | None = None,
    ) -> None:
        """Without `grades` the rule is one of today's, which only decline."""
        super().__init__(parent, title, msg("Add the rule"))
        self._recipe, self._sample, self._done = recipe, sample, done
        self.conditions: list[ConditionEditor] = []
        self.problem, self._editors = Notice(), column()
        self.action = ChoiceBox(
            [(False, msg("Decline the applicant when")), (True, msg("Send to review when"))]
        )
        self.grade = ChoiceBox(
            [
                ("", msg("whatever the grade")),
                *(
                    (g.name, msg("and the grade is {name} or worse", name=g.name))
                    for g in grades or ()
                ),
            ]
        )
        self.action.setAccessibleName(tr(msg("Decision")))
        self.grade.setAccessibleName(tr(msg("Grade")))
        more = button(msg("Add a condition"), self._add_condition, symbol="plus")
        editors = fitted_area(panel(column(self._editors, STRETCH)))
        self.body.addLayout(
            column(self.action, editors, self.grade, row(more, STRETCH), self.problem)
        )
        self.action.setEnabled(grades is not None)
        self.grade.setVisible(bool(grades))
        self._add_condition()
        self.setMinimumWidth(480)

    def accept(self) -> None:
        try:
            first, *also = (each.condition() for each in self.conditions)
        except UserError as error:
            self.problem.say(error.message)
            return
        rule = replace(first, also=tuple(also), grade=self.grade.value, reviews=self.action.value)
        super().accept()
        self._done(rule)

    def _add_condition(self) -> None:
        editor = ConditionEditor(self._recipe, self._sample)

        def remove() -> None:
            self.conditions.remove(editor)
            self.problem.say(None)
            part.deleteLater()

        lines = column(editor)
        if self.conditions:
            remover = tool_button("close", msg("Remove the condition"), remove)
            lines.insertLayout(0, row(label(msg("and")), STRETCH, remover))
        part = panel(lines)
        self.conditions.append(editor)
        self._editors.addWidget(part)


class ConditionEditor(QWidget):
    def __init__(self, recipe: Recipe, sample: Sample) -> None:
        super().__init__()
        self._recipe, self._data = recipe, sample.data
        self._codes: tuple[float, ...] = ()
        columns = (c for c in sample.data.schema.columns if c.name not in sample.defining)
        self.subject = ChoiceBox(
            [(each, ColumnName(each.name)) for each in columns if _usable(each)]
        )
        self.comparison = ChoiceBox(
            (
                (RuleCondition.BELOW, msg("is below")),
                (RuleCondition.AT_LEAST, msg("is at least")),
                (RuleCondition.ABOVE, msg("is above")),
            )
        )
        self.number, self.aside = QLineEdit(), QCheckBox()
        self.categories = CheckList(msg("is one of:"), lambda _: None)
        for control, name in (
            (self.subject, msg("Column")),
            (self.comparison, msg("Condition")),
            (self.number, msg("Value")),
        ):
            control.setAccessibleName(tr(name))
        self.setLayout(
            column(self.subject, row(self.comparison, self.number), self.aside, self.categories)
        )
        self.subject.currentIndexChanged.connect(self._show_column)
        self._show_column()

    def condition(self) -> KnockOut:
        chosen: Column = self.subject.value
        if chosen.kind.is_text:
            ticked = self.categories.ticked
            if not ticked:
                raise UserError(msg("Tick at least one category."))
            return KnockOut(chosen.name, categories=ticked)
        value = parse_number(self.number.text(), localiser().decimal_mark)
        if value is None or math.isnan(value):
            raise UserError(msg("Type a number to compare with."))
        rule = KnockOut(chosen.name, codes=self._codes if self.aside.isChecked() else ())
        return with_value(rule, self.comparison.value, value)

    def _show_column(self) -> None:
        chosen: Column = self.subject.value
        for control in (self.comparison, self.number):
            control.setVisible(not chosen.kind.is_text)
        self.categories.setVisible(chosen.kind.is_text)
        self._codes = assumed_codes(self._recipe, self._data, chosen.name)
        self.aside.setText(
            tr(
                msg(
                    "Send special codes to review instead: {codes}",
                    codes=some(plain_codes(self._codes), 4),
                )
            )
        )
        self.aside.setChecked(True)
        self.aside.setVisible(bool(self._codes))
        self.categories.offer(sorted(chosen.labels, key=str.casefold), ())


def _usable(each: Column) -> bool:
    return each.kind is Kind.NUMBER or (
        each.kind is Kind.CATEGORY and len(each.labels) <= MOST_CATEGORIES
    )
