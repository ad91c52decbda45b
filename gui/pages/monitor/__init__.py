"""Monitor: whether to keep the model, recalibrate it or rebuild it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Self

from gui.exporting import save_report
from gui.language import tr
from gui.pages.monitor.options import MonitorInputs, offer_options, outcome_status
from gui.pages.monitor.outcome import OutcomeDialog
from gui.pages.page import Page
from gui.pages.using import example_button, model_of
from gui.pages.using.matching import MatchDialog, choose_applicant_files
from gui.pages.using.question import QuestionPanel
from gui.publishing import publish_recalibrated
from gui.render.report import ReportView
from gui.session import Session
from gui.widgets.basic import STRETCH, button, column, label, panel, row, set_look
from gui.widgets.dialogs import inform
from gui.widgets.form import Form
from gui.widgets.notice import Notice
from gui.widgets.report_dialog import ReportDialog
from gui.wizards.importing import ask_for_source
from scoring.core.messages import Text, msg
from scoring.data.source import ReadOptions, Source
from scoring.project.applicant_files import ApplicantFiles, absent_columns
from scoring.project.monitor import Monitoring, monitor
from scoring.project.monitor.keeping import kept, recorded_applicants
from scoring.project.monitor.plan import monitor_options, proposed_plan
from scoring.project.monitor_runs import kept_runs
from scoring.project.network.lender import load_lender
from scoring.project.published import Published
from scoring.project.recipe import Recipe, with_value
from scoring.project.stages import Incomplete, Run, Step
from scoring.reports.blocks import Report
from scoring.reports.monitor import HOLDINGS, monitor_report
from scoring.reports.monitor.runs import runs_report

RECORDED = msg("Recorded decisions")
WHICH = msg(
    "These scores differ from those that the model was built on, and declined applicants could "
    "explain that. Whom does this file hold?"
)


class MonitorPage(Page[tuple[Monitoring, Report]]):
    """The page that checks a model against new applicants and outcomes."""

    step = Step.MONITOR

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.check = MonitorInputs()
        self._shown: tuple[Monitoring, Report] | None = None
        self.view = ReportView()
        self._question = QuestionPanel(self._take_answer)
        answers = (button(words, partial(self._replan, holds=k)) for k, words in HOLDINGS.items())
        self._which = panel(column(Notice(WHICH), row(*answers, STRETCH), STRETCH))
        self._which.hide()
        for part in (self._question, self._which, self.view):
            self.results.addWidget(part, 1)
        example_button(session, self, self._take_applicants)
        self._recorded = button(RECORDED, self._take_recorded)
        self.top.addWidget(self._recorded)
        self.top.addWidget(button(msg("Earlier checks"), self._show_runs))
        self.refreshed.connect(lambda: self._recorded.setVisible(not self.check.applicants))
        self._save = button(msg("Save the report"), self._save_report)
        self._recalibrate = button(msg("Recalibrate"), self._new_version, primary=True)
        for each in (self._save, self._recalibrate):
            self.top.addWidget(each)
            each.hide()
        form = Form(lambda: self.check, lambda check, _: self._change(check))
        self.options.add(form, show=lambda _: form.refresh())
        self._offer_files(form)
        offer_options(form, self._replan)

    def start(self) -> None:
        title = msg("Recent applicants")
        choose_applicant_files(self.session, self, title, monitor_options, self._take_applicants)

    def take_over(self, earlier: Self) -> None:
        self.check = earlier.check

    def job(self, recipe: Recipe) -> Callable[[Run], tuple[Monitoring, Report]]:
        model, check = model_of(self.session), self.check
        for each in (self._save, self._recalibrate):
            each.setEnabled(False)

        def work(run: Run) -> tuple[Monitoring, Report]:
            published = model(run)
            if check.applicants is None:
                lead = msg("See whether the model still suits this month's applicants.")
                raise Incomplete(Step.MONITOR, lead)
            found = monitor(published, check.applicants, check.loans, check.plan, run.progress)
            run.progress.check()
            found = kept(found)
            return found, monitor_report(found)

        return work

    def present(self, result: tuple[Monitoring, Report]) -> None:
        found, report = self._shown = result
        question = next(filter(None, found.questions), None)
        settled = not (question or found.hangs_on_holding)
        self._question.ask(question)
        self._which.setVisible(not (settled or question))
        self.say(report.headline if settled else msg("One question before the verdict."))
        self.view.show_report(report)
        self.view.setVisible(settled)
        self._save.setVisible(settled)
        self._recalibrate.setVisible(settled and found.correction != 0)
        set_look(self._recalibrate, "primary" if found.verdict == "recalibrate" else "")
        for each in (self._save, self._recalibrate):
            each.setEnabled(True)

    def _offer_files(self, form: Form) -> None:
        def status(words: Callable[[MonitorInputs], Text]) -> None:
            line = label("", "muted")
            form.add(line, when=chosen, show=lambda check: line.setText(tr(words(check))))

        def chosen(check: MonitorInputs) -> object:
            return check.applicants

        form.heading(msg("Recent applicants"), when=chosen)
        status(lambda c: c.applicants.source.name if c.applicants else "")
        form.button(msg("Another file"), self.start, when=chosen)
        form.button(RECORDED, self._take_recorded, when=chosen)
        form.button(msg("Match the columns"), self._match, when=chosen)
        kinds = [(None, msg("Tell from the file")), *HOLDINGS.items()]
        form.choice(msg("The file holds"), "plan.holds", kinds, when=chosen)
        form.heading(msg("Outcomes"), when=chosen)
        status(outcome_status)
        older = msg(
            "Older loans with the model’s columns, or just these applicants’ ids and results."
        )
        form.button(msg("File of older loans"), self._choose_loans, when=chosen).setToolTip(
            tr(older)
        )
        form.button(msg("Column of outcomes"), self._choose_outcome, when=chosen)
        form.button(
            msg("Repayment history"),
            self._choose_history,
            when=lambda check: check.published and _history_options(check.published),
        )
        form.button(
            msg("Remove the outcomes"),
            self._remove_outcomes,
            when=lambda check: check.loans or check.history,
        )

    def _change(self, check: MonitorInputs) -> None:
        self.check = check
        self.refresh()

    def _replan(self, **changes: Any) -> None:
        self._change(replace(self.check, plan=replace(self.check.plan, **changes)))

    def _take(
        self, published: Published, applicants: ApplicantFiles, loans: ApplicantFiles | None
    ) -> None:
        """What the user settled stands, as far as the new files allow."""
        earlier, table = self.check.plan, (loans or applicants).source.table
        plan = proposed_plan(published, applicants.source.table, table if loans else None)
        if earlier.target and table.find(earlier.target.column) is not None:
            plan = replace(plan, target=earlier.target, window=earlier.window, as_of=earlier.as_of)
        if self.check.applicants and applicants.source is self.check.applicants.source:
            plan = replace(plan, holds=earlier.holds)
        if loans and not plan.results_key and absent_columns(published, loans):
            # They were the results of other applicants.
            loans, plan = None, proposed_plan(published, applicants.source.table, None)
        self._change(MonitorInputs(published, applicants, loans, plan))

    def _take_applicants(self, published: Published, feed: ApplicantFiles) -> None:
        # Until its columns are matched, a file does not take the place of one that works.
        if not (self.check.applicants and absent_columns(published, feed)):
            self._take(published, feed, self.check.loans)

    def _take_recorded(self) -> None:
        model, name = model_of(self.session), tr(RECORDED)

        def gather(run: Run) -> tuple[Published, ApplicantFiles]:
            return (published := model(run)), recorded_applicants(published, name)

        self.session.run(self, gather, lambda ready: self._take_applicants(*ready))

    def _show_runs(self) -> None:
        session = self.session
        name = session.published.model.name if session.published else session.recipe.name

        def show(report: Report) -> None:
            save = partial(save_report, session, self, report)
            if report.blocks:
                ReportDialog(self, report, msg("Save the report"), save).open()
            else:
                inform(self, report.headline or "")

        session.run(self, lambda _: runs_report(kept_runs(name), load_lender().branch), show)

    def _take_answer(self, answered: ApplicantFiles) -> None:
        """The question was about this model's rows alone, so only the answer is taken."""
        assert self._shown
        which = "applicants" if self._shown[0].questions[0] else "loans"
        check = with_value(self.check, f"{which}.factors", answered.factors)
        self._change(with_value(check, f"{which}.reread", answered.reread))

    def _remove_outcomes(self) -> None:
        check = self.check
        assert check.published
        assert check.applicants
        plan = proposed_plan(check.published, check.applicants.source.table, None)
        # Variables of behaviour are made from the history, so such a model keeps it.
        history = check.applicants.history if check.published.behaviour else None
        applicants = replace(check.applicants, history=history)
        self._change(
            MonitorInputs(check.published, applicants, None, replace(plan, holds=check.plan.holds))
        )

    def _take_loans(self, published: Published, feed: ApplicantFiles) -> None:
        if not (applicants := self.check.applicants):
            return
        feed = replace(feed, history=feed.history or applicants.history)
        plan = proposed_plan(published, applicants.source.table, feed.source.table)
        if absent_columns(published, feed) and not plan.results_key:
            # The page stays as it is meanwhile, so Cancel leaves it whole.
            MatchDialog(self.session, self, published, feed, self._take_loans).open()
            return
        self._take(published, applicants, feed)
        if not (feed.history or self.check.plan.target):
            self._choose_outcome()

    def _choose_loans(self) -> None:
        def ask(published: Published) -> None:
            ask_for_source(
                self.session,
                self,
                lambda source: self._take_loans(published, ApplicantFiles(source)),
                title=msg("File of older loans"),
                options=monitor_options(published, ReadOptions()),
            )

        self.session.run(self, model_of(self.session), ask)

    def _match(self) -> None:
        """Both files in turn, the applicants' on top."""

        def ask(model: Published) -> None:
            check = self.check
            loans = None if check.plan.results_key else check.loans
            pairs = (loans, self._take_loans), (check.applicants, self._take_applicants)
            for feed, take in pairs:
                if feed:
                    MatchDialog(self.session, self, model, feed, take).open()

        self.session.run(self, model_of(self.session), ask)

    def _choose_outcome(self) -> None:
        if past := self.check.past:
            table, target = past.source.table, self.check.plan.target
            OutcomeDialog(
                self.session, self, table, target, lambda t: self._replan(target=t)
            ).open()

    def _choose_history(self) -> None:
        check = self.check

        def take(source: Source) -> None:
            loans = None if check.plan.results_key else check.loans
            plan = replace(check.plan, target=None, key=None, results_key=None)
            which = "loans" if loans else "applicants"
            self._change(
                with_value(replace(check, loans=loans, plan=plan), f"{which}.history", source)
            )

        if options := check.published and _history_options(check.published):
            ask_for_source(
                self.session, self, take, title=msg("Repayment history"), options=options
            )

    def _save_report(self) -> None:
        if self._shown:
            save_report(self.session, self, self._shown[1])

    def _new_version(self) -> None:
        if self._shown:
            publish_recalibrated(self.session, self, self._shown[0])


def _history_options(published: Published) -> ReadOptions | None:
    """A model that was built with no history can still take its outcomes from one."""
    return published.history_options if published.history_rule else ReadOptions()


PAGE = MonitorPage
