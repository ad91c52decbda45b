"""The questions about the bad rate, each beside what answers it."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from gui.language import tr
from gui.session import Session
from gui.widgets.basic import STRETCH, button, column, row
from gui.widgets.form import Form, When
from gui.widgets.notice import Notice
from scoring.core.messages import Message, msg
from scoring.data.dataset import Role
from scoring.project.cautions import TargetCautions, without_months_from
from scoring.project.data_edits import with_role
from scoring.reports.target.cautions import immature_warning, oversampling_question, weight_question

SET_ASIDE = msg("Set them aside")
MATURE = msg("They are mature")
IS_TRUE = msg("That is my real rate")


def add_true_bad_rate(form: Form, when: When = None) -> None:
    form.number(
        msg("True bad rate"),
        "sampling.true_bad_rate",
        0,
        0.99,
        decimals=2,
        step=0.005,
        percent=True,
        unset=msg("The file's"),
        tip=msg(
            "If the data holds more than its share of bads, give the portfolio's rate. "
            "Probabilities and scores are corrected to it."
        ),
        when=when,
    )


class CautionList(QWidget):
    """A notice for each of the `TargetCautions`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._cautions = session, TargetCautions()
        self._weight, self._immature, self._oversampled = Notice(), Notice(), Notice()
        self._answer_weight(msg("It is the weight"), Role.WEIGHT)
        self._answer_weight(msg("It is not"), Role.VARIABLE)
        self._immature.line.addWidget(button(SET_ASIDE, self._set_aside))
        self._immature.line.addWidget(button(MATURE, self._keep))
        self._rate = Form(lambda: session.recipe, session.edit)
        add_true_bad_rate(self._rate)
        self._oversampled.add_below(row(self._rate, button(IS_TRUE, self._keep_rate), STRETCH))
        self.setLayout(column(self._weight, self._immature, self._oversampled, spacing=4))

    def show_cautions(self, cautions: TargetCautions) -> None:
        self._cautions = cautions
        weight, months, rate = cautions.weight, cautions.immature, cautions.oversampled
        self._weight.say(weight_question(weight) if weight else None)
        self._immature.say(immature_warning(months) if months else None)
        # A weight may explain the rate, so its question comes first.
        self._oversampled.say(oversampling_question(rate) if rate and not weight else None)
        self._rate.refresh()
        self.setVisible(cautions != TargetCautions())

    def _answer_weight(self, answer: Message, role: Role) -> None:
        def give_role() -> None:
            if name := self._cautions.weight:
                self._session.edit(with_role(self._session.recipe, [name], role), answer)

        self._weight.line.addWidget(button(answer, give_role))

    def _keep(self) -> None:
        if months := self._cautions.immature:
            self._session.edit(replace(self._session.recipe, mature_through=months.last), MATURE)

    def _keep_rate(self) -> None:
        if rate := self._cautions.oversampled:
            self._session.set("vouched_bad_rate", rate, IS_TRUE)

    def _set_aside(self) -> None:
        session, recipe = self._session, self._session.recipe
        reason = tr(msg("Too young to have gone bad"))
        if months := self._cautions.immature:
            session.run(
                self,
                lambda run: without_months_from(recipe, months.first, reason, run),
                lambda filtered: session.edit(filtered, SET_ASIDE),
            )
