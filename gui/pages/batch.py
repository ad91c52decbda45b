"""Batch: a file of applicants in, and the same file out with scores and decisions."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from gui.exporting import pick_output, write_output
from gui.language import literal, localiser, tr
from gui.pages.page import Page
from gui.pages.provisions import ProvisionsBar
from gui.pages.using import example_button, model_of
from gui.pages.using.matching import MatchDialog, choose_applicant_files
from gui.pages.using.question import QuestionPanel
from gui.pages.using.results import TITLE, ResultsTab
from gui.render.report import ReportView
from gui.session import Session
from gui.widgets.basic import button
from scoring.core.messages import msg
from scoring.export.formats import ROW_FORMATS, ExportFormat, format_of
from scoring.export.rows import write_rows
from scoring.project.applicant_files import ApplicantFiles, reading_options
from scoring.project.batch import Batch, score_in_scope, scored_table, typed_cells
from scoring.project.batch_desk import empty_template
from scoring.project.file_questions import FileQuestion
from scoring.project.recipe import Recipe
from scoring.project.stages import Incomplete, Run, Step
from scoring.reports.batch import SCORED_WORDS, batch_report
from scoring.reports.blocks import Report


class BatchPage(Page[tuple[Batch, Report] | FileQuestion]):
    step = Step.BATCH

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._files: ApplicantFiles | None = None
        self._batch: Batch | None = None
        self.view = ReportView()
        self._question = QuestionPanel(lambda files: self._take(None, files))
        self.results.addWidget(self._question, 1)
        self.results.addWidget(self.view, 1)
        self._provisions = ProvisionsBar(session, lambda files: self._take(None, files))
        self.view.tabs.setCornerWidget(self._provisions)
        self.refreshed.connect(
            lambda: self._provisions.offer(None if self.veiled.stale else self._batch)
        )
        self.listing = ResultsTab(session)
        self.view.tabs.addTab(self.listing, "")
        self.refreshed.connect(
            lambda: self.listing.offer(None if self.veiled.stale else self._batch)
        )
        example_button(session, self, self._take)
        self.top.addWidget(button(msg("Empty template"), self._save_template))
        self._save = button(msg("Save the scored file"), self._save_rows, primary=True)
        self._actions = (
            button(msg("Another file"), self.start),
            button(msg("Match the columns"), self._match),
            self._save,
        )
        for each in self._actions:
            self.top.addWidget(each)
            each.hide()
        self.refreshed.connect(
            lambda: self._save.setEnabled(bool(self._batch) and not self.veiled.stale)
        )

    def start(self) -> None:
        choose_applicant_files(
            self.session, self, msg("Applicants to score"), reading_options, self._take
        )

    def take_over(self, earlier: Self) -> None:
        if earlier._files:
            self._take(None, earlier._files)

    def job(self, recipe: Recipe) -> Callable[[Run], tuple[Batch, Report] | FileQuestion]:
        model, models, files = model_of(self.session), self.session.models, self._files
        self._save.setEnabled(False)
        self.listing.offer(None)

        def work(run: Run) -> tuple[Batch, Report] | FileQuestion:
            published = model(run)
            if files is None:
                raise Incomplete(Step.BATCH, msg("Score a whole file of applicants at once."))
            try:
                batch = score_in_scope(published, models, files, run.progress)
            except FileQuestion as question:
                return question
            return batch, batch_report(batch)

        return work

    def present(self, result: tuple[Batch, Report] | FileQuestion) -> None:
        self.view.setVisible(not isinstance(result, FileQuestion))
        self._question.ask(result if isinstance(result, FileQuestion) else None)
        if isinstance(result, FileQuestion):
            self._batch = None
            self.say(msg("One question before this file is scored."))
            return
        self._batch, report = result
        self.say(report.headline)
        # The report keeps count of its own tabs, so this one steps out while it is drawn.
        tabs, listed = self.view.tabs, self.view.tabs.currentWidget() is self.listing
        listed &= self.view.report is not None
        tabs.removeTab(tabs.indexOf(self.listing))
        self.view.show_report(report)
        tabs.addTab(self.listing, literal(TITLE))
        if listed:
            tabs.setCurrentWidget(self.listing)

    def _take(self, _: object, files: ApplicantFiles) -> None:
        self._files = files
        for each in self._actions:
            each.show()
        self.refresh()

    def _match(self) -> None:
        if files := self._files:
            self.session.run(
                self,
                model_of(self.session),
                lambda model: MatchDialog(self.session, self, model, files, self._take).open(),
            )

    def _save_template(self) -> None:
        model, models, words = model_of(self.session), self.session.models, localiser()
        if path := pick_output(self.session, self, tr(msg("Applicants to score")), ROW_FORMATS):

            def write(run: Run) -> None:
                asking = [each.model for each in models or [model(run)]]
                write_rows(path, empty_template(asking, words), for_excel=True)

            write_output(self.session, self, path, write)

    def _save_rows(self) -> None:
        batch, words = self._batch, localiser()
        if batch is None:
            return
        name = msg("{name} scored", name=Path(batch.source.name).stem)
        if not (path := pick_output(self.session, self, tr(name), ROW_FORMATS)):
            return

        # A CSV file's headers are the command's, whatever the language.
        titles = None if format_of(path, ROW_FORMATS) is ExportFormat.CSV else SCORED_WORDS

        def write(run: Run) -> None:
            cells = typed_cells(batch.source, run.progress.part(0, 0.4))
            table = scored_table(batch, cells, words, run.progress.part(0.4, 0.5), titles)
            write_rows(path, table, run.progress.part(0.5, 1), for_excel=True)

        write_output(self.session, self, path, write)


PAGE = BatchPage
