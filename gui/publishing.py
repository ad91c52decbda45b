"""Publishing a model for credit officers, and a recalibrated version of one."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from gui.confirming import TITLE, ConfirmationDialog
from gui.publish_dialog import PublishDialog, save_as_file
from gui.session import Session
from gui.steps import STEPS
from gui.widgets.dialogs import Dialog, ask, show_error
from scoring.core.errors import UserError
from scoring.core.messages import msg
from scoring.project.comparing import (
    VersionComparison,
    compare_in_project,
    predecessor,
    published_copy,
)
from scoring.project.monitor import Monitoring
from scoring.project.monitor.keeping import as_published
from scoring.project.publish import publication
from scoring.project.published import DRAFT
from scoring.project.questions import unconfirmed_variables, with_answers
from scoring.project.stages import Incomplete, Run
from scoring.project.validation.usability import usability
from scoring.project.versions import proposed_version, recalibrated_version
from scoring.reports.monitor import recalibration_cautions, recalibration_remarks
from scoring.reports.validation.findings import answer_note
from scoring.reports.versions import comparison_report


def publish(session: Session, parent: QWidget, *, briefed_as: str | None = None) -> None:
    """Ask whatever is still open, and publish the project's model.

    `briefed_as` is its name, from a page that already shows the findings. The first version of a
    usable model then has nothing left to ask but where to save it.
    """
    recipe, window = session.recipe, parent.window()
    shared = session.folder.lender.folder is not None
    lead = msg(
        "Publishing freezes the model and its cut-off in a small file with no client rows. "
        "Whoever opens it can score applicants and monitor the model, and can change nothing."
    )

    def prepare(run: Run) -> Callable[[], object]:
        model = publication(recipe, run, name=briefed_as)
        if questions := unconfirmed_variables(recipe, run):
            return lambda: ConfirmationDialog(window, questions, record).open()
        usable, version = usability(recipe, run), proposed_version(model)
        answer = answer_note(usable, 2, plain=briefed_as is not None)

        def dialog() -> Dialog:
            return PublishDialog(session, window, lead, model, version, answer, usable.allows_use)

        if old := predecessor(recipe, model):
            found = compare_in_project(old, replace(model, version=version), recipe, run)
            compared = _compared_first(window, found, dialog)
            return lambda: compared().open()
        if briefed_as is None or shared or version > 1 or not usable.allows_use:
            return lambda: dialog().open()
        return lambda: save_as_file(session, window, model)

    def record(answers: dict[str, bool]) -> None:
        """A no changes the model, whose cut-off and new variables then need confirming."""
        session.edit(with_answers(session.recipe, answers), TITLE)
        publish(session, window)

    def refuse(error: UserError) -> None:
        if isinstance(error, Incomplete) and (action := STEPS[error.step].action):
            step = error.step
            ask(window, error.message, {action: lambda: session.go_to(step)})
        else:
            show_error(window, error.message)

    session.run(window, prepare, lambda go_on: go_on(), failed=refuse)


def publish_recalibrated(session: Session, parent: QWidget, found: Monitoring) -> None:
    window, recipe, points = parent.window(), session.recipe, found.correction
    lead = msg(
        "The new version moves every total by {points:+.0f} points, so that each score stands for "
        "its true risk again. The model that is open stays as it is.",
        points=points,
    )

    def prepare(_: Run) -> Callable[[], Dialog]:
        old = published_copy(recipe, found.published) or as_published(found.published)
        if old.version == DRAFT:
            # Or it would reach the officers with nothing confirmed.
            raise UserError(
                msg(
                    "The project's model has not been published, so there is no version to "
                    "recalibrate. Publish it first, or open the version that the officers use."
                )
            )
        new = recalibrated_version(old, points)
        new = replace(new, version=proposed_version(new))
        remarks = (*recalibration_cautions(found), *recalibration_remarks(found))
        moves = VersionComparison(old, new, found.recalibration, remarks)
        return _compared_first(
            window, moves, lambda: PublishDialog(session, window, lead, new, new.version)
        )

    session.run(window, prepare, lambda dialog: dialog().open())


def _compared_first(
    window: QWidget, comparison: VersionComparison, onward: Callable[[], Dialog]
) -> Callable[[], Dialog]:
    from gui.widgets.report_dialog import ReportDialog

    report = comparison_report(comparison)
    return lambda: ReportDialog(window, report, msg("Continue"), lambda: onward().open())
