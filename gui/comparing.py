"""Freezing the project's model, and comparing any two versions."""

from contextlib import suppress
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from gui.exporting import save_report
from gui.language import tr
from gui.pages.page import OPTIONS_WIDTH
from gui.pages.using.matching import MatchDialog
from gui.pages.using.question import QuestionPanel
from gui.render.report import ReportView
from gui.session import LatestJob, Session
from gui.status_bar import announce
from gui.widgets.basic import STRETCH, column, label, panel, row
from gui.widgets.dialogs import Dialog, filters_for, pick_to_open
from gui.widgets.fitted_area import growing_area
from gui.widgets.form import Choices, Form
from gui.wizards.importing import ask_for_source
from scoring.core.errors import UserError
from scoring.core.messages import Text, msg
from scoring.data.source import ReadOptions
from scoring.export.formats import ExportFormat
from scoring.project.applicant_files import ApplicantFiles, absent_columns
from scoring.project.comparing import (
    VersionComparison,
    compare_in_project,
    compare_on_files,
    comparing_options,
    shared_versions,
    with_frozen,
)
from scoring.project.file import open_file
from scoring.project.file_questions import FileQuestion
from scoring.project.publish import draft, model_in_use
from scoring.project.published import Published
from scoring.project.stages import Incomplete, Run
from scoring.reports.blocks import Report
from scoring.reports.versions import NEW, OLD, TITLE, comparison_report, version_name

FREEZE = msg("Freeze this model")


def freeze(session: Session, parent: QWidget) -> None:
    def keep(model: Published) -> None:
        session.edit(with_frozen(session.recipe, model), FREEZE)
        announce(parent.window(), msg("The project keeps a copy of this model, to compare with."))

    recipe = session.recipe
    session.run(parent.window(), lambda run: run(draft(recipe)), keep)


def compare_versions(session: Session, parent: QWidget) -> None:
    recipe, published = session.recipe, session.published

    def gather(run: Run) -> list[Published]:
        models = [*shared_versions()]
        editions = {each.edition for each in models}
        models += (each for each in recipe.frozen if each.edition not in editions)
        with suppress(Incomplete):
            models.append(published or run(draft(recipe)))
        return models

    session.run(parent.window(), gather, lambda models: _Versions(session, parent, models).open())


@dataclass(frozen=True)
class _Choice:
    models: tuple[tuple[Text, Published], ...]
    old: int
    new: int
    files: ApplicantFiles | None = None

    def names(self) -> Choices:
        return [(at, name) for at, (name, _) in enumerate(self.models)]

    @property
    def pair(self) -> tuple[Published, Published]:
        return self.models[self.old][1], self.models[self.new][1]


class _Versions(Dialog):
    def __init__(self, session: Session, parent: QWidget, models: list[Published]) -> None:
        super().__init__(parent.window(), TITLE, msg("Save the report"))
        self._session, self._latest = session, LatestJob(session, self)
        named = tuple((version_name(each), each) for each in models)
        self._choice = _Choice(named, max(len(models) - 2, 0), max(len(models) - 1, 0))
        self._report: Report | None = None
        self._headline, self._view = label("", "headline"), ReportView(grows_dialog=True)
        self._question = QuestionPanel(self._take)
        self._form = form = Form(lambda: self._choice, lambda choice, _: self._change(choice))
        form.choice(OLD, "old", _Choice.names)
        form.choice(NEW, "new", _Choice.names)
        form.button(msg("Add a model from a file"), self._add)
        form.button(msg("Choose the applicants"), self._choose, when=lambda c: c.models[1:])
        side = growing_area(panel(column(form, STRETCH, margin=2)))
        side.setFixedWidth(OPTIONS_WIDTH)
        results = column(self._headline, self._question, self._view)
        results.setStretch(2, 1)
        self.body.addLayout(row(side, results, spacing=12))
        self.cancel.setText(tr(msg("Close")))
        self.resize(min(parent.window().width() - 60, 1040), 0)

    def open(self) -> None:
        super().open()
        self._change(self._choice)

    def accept(self) -> None:
        if self._report:
            save_report(self._session, self, self._report)

    def done(self, result: int) -> None:
        self._latest.cancel()
        super().done(result)

    def _change(self, choice: _Choice) -> None:
        self._choice, recipe = choice, self._session.recipe
        self._form.refresh()

        def work(run: Run) -> Report:
            if len(choice.models) < 2:
                raise UserError(
                    msg("Nothing to compare with yet. Freeze a model, or add one from a file.")
                )
            old, new = choice.pair
            if files := choice.files:
                found = compare_on_files(old, new, (files, files), progress=run.progress)
            elif recipe.target:
                found = compare_in_project(old, new, recipe, run)
            else:
                found = VersionComparison(old, new)
            return comparison_report(found)

        self._show(None)
        self._latest.run(work, self._show, failed=self._fail)

    def _show(self, report: Report | None) -> None:
        self._report = report
        self._question.ask(None)
        self._headline.setText(tr((report and report.headline) or ""))
        self._view.show_report(report or Report(""))
        self.confirm.setEnabled(report is not None)

    def _fail(self, error: UserError) -> None:
        if isinstance(error, FileQuestion):
            self._question.ask(error)
        else:
            self._headline.setText(tr(error.message))

    def _add(self) -> None:
        def take(model: Published) -> None:
            assert path
            models = (*self._choice.models, (path.stem, model))
            self._change(replace(self._choice, models=models, old=len(models) - 1))

        if path := pick_to_open(self, TITLE, filters_for([ExportFormat.PUBLISHED])):
            self._session.run(self, lambda run: model_in_use(open_file(path, run.progress)), take)

    def _choose(self) -> None:
        ask_for_source(
            self._session,
            self,
            lambda source: self._take(ApplicantFiles(source)),
            title=msg("Applicants to score"),
            options=comparing_options(*self._choice.pair, ReadOptions()),
        )

    def _take(self, files: ApplicantFiles) -> None:
        if model := next((each for each in self._choice.pair if absent_columns(each, files)), None):
            MatchDialog(self._session, self, model, files, lambda _, f: self._take(f)).open()
        else:
            self._change(replace(self._choice, files=files))
