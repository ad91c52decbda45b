"""What a check is made of, and the options that change it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QDate, QSignalBlocker
from PySide6.QtWidgets import QDateEdit

from gui.language import localiser, tr
from gui.widgets.basic import column, label, panel
from gui.widgets.form import Choices, Form
from scoring.core.messages import Text, msg
from scoring.data.dataset import Kind
from scoring.data.source import Source
from scoring.project.applicant_files import ApplicantFiles
from scoring.project.decisions.table import LOG_TITLES
from scoring.project.monitor.plan import MonitorPlan
from scoring.project.published import Published


@dataclass(frozen=True)
class MonitorInputs:
    """The files and the plan of a check. They are no part of the project, and are not saved."""

    published: Published | None = None
    applicants: ApplicantFiles | None = None
    loans: ApplicantFiles | None = None
    plan: MonitorPlan = field(default_factory=MonitorPlan)

    @property
    def past(self) -> ApplicantFiles | None:
        """The table in which outcomes are sought."""
        return self.loans or self.applicants

    @property
    def history(self) -> Source | None:
        return self.past.history if self.past and not self.plan.target else None

    @property
    def defines_bad(self) -> bool:
        """Whether outcomes come from a history that the model has no definition of bad for."""
        return bool(self.history and self.published and not self.published.history_rule)

    def columns(self, kind: Kind | None = None) -> Choices:
        tables = (feed.source.table for feed in (self.applicants, self.loans) if feed)
        names = {
            c.name: c.name for table in tables for c in table.columns if kind in (None, c.kind)
        }
        return [(None, msg("(no column)")), *names.items()]


def _names(feed: ApplicantFiles | None) -> Choices:
    return [
        (name, LOG_TITLES.get(name, name)) for name in (feed.source.table.names if feed else ())
    ]


def offer_options(form: Form, replan: Callable[..., object]) -> None:
    """The options of the plan."""
    form.choice(
        msg("Id among the applicants"),
        "plan.key",
        lambda check: (
            [(None, msg("Automatic"))] * bool(check.history) + [*_names(check.applicants)]
        ),
        when=lambda check: check.plan.results_key or check.history,
    )
    form.choice(
        msg("Id among the results"),
        "plan.results_key",
        lambda check: _names(check.loans),
        when=lambda check: check.plan.results_key,
    )
    form.number(
        msg("Bad from, in days late"), "plan.bad_from", 1, 720, when=lambda check: check.defines_bad
    )
    form.number(
        msg("Performance window, in months"),
        "plan.window",
        0,
        120,
        unset=msg("Not set"),
        tip=msg("The months that a loan takes to have an outcome. Younger loans have none."),
        when=lambda check: check.plan.target or check.defines_bad,
    )
    title, day = msg("Outcomes as of"), QDateEdit()
    day.setCalendarPopup(True)
    day.setKeyboardTracking(False)
    day.setDisplayFormat(localiser().date_pattern)
    day.setAccessibleName(tr(title))
    day.dateChanged.connect(lambda chosen: replan(as_of=chosen.toPython()))

    def show(check: MonitorInputs) -> None:
        with QSignalBlocker(day):
            day.setDate(QDate(*check.plan.as_of.timetuple()[:3]))

    line = panel(column(label(title), day, spacing=3))
    form.add(line, when=lambda check: check.plan.target and check.plan.window, show=show)
    views = form.folded(msg("Month, branch and override"), when=lambda check: check.applicants)
    views.choice(msg("Date"), "plan.date_column", lambda check: check.columns(Kind.DATE))
    views.choice(msg("Branch"), "plan.branch", MonitorInputs.columns)
    views.choice(msg("Override"), "plan.override", MonitorInputs.columns)
    views.choice(msg("Decision"), "plan.decision", MonitorInputs.columns)


def outcome_status(check: MonitorInputs) -> Text:
    past, target = check.past, check.plan.target
    if past and target:
        return msg("“{column}” in “{file}”.", column=target.column, file=past.source.name)
    if past and past.history:
        return msg("From the history in “{file}”.", file=past.history.name)
    if check.loans:
        return msg("Say where “{file}” has them.", file=check.loans.source.name)
    return msg("Optional: how older loans turned out.")
