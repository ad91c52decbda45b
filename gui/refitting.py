"""The offer to fit again a model that an earlier Baremo fitted."""

from gui.session import Session
from gui.widgets.basic import button
from gui.widgets.dialogs import ask
from gui.widgets.notice import Notice
from scoring.core.messages import msg
from scoring.project.comparing import fitted_model, with_frozen
from scoring.project.file import Project, without_fits
from scoring.project.published import Published
from scoring.project.stages import Cache, Run

FIT_AGAIN = msg("Fit it again")


class RefitOffer(Notice):
    def __init__(self, session: Session) -> None:
        super().__init__(
            msg(
                "Baremo 0.1.0 fitted this model, without today's safeguards for blanks and privacy."
            )
        )
        self._session = session
        self.line.addWidget(button(FIT_AGAIN, self._ask))
        self.hide()

    def _ask(self) -> None:
        question = msg(
            "The project's models will be fitted again, and a network must be trained again. The "
            "one in use is frozen first, to compare with. This cannot be undone, but the file "
            "stays as it is until you save."
        )
        ask(self, question, {FIT_AGAIN: self._fit_again})

    def _fit_again(self) -> None:
        session, project = self._session, Project(self._session.recipe, self._session.cache)

        def prepare(run: Run) -> tuple[Published | None, Cache]:
            return fitted_model(project.recipe, run), without_fits(project)

        def start_afresh(ready: tuple[Published | None, Cache]) -> None:
            old, cache = ready
            recipe = with_frozen(session.recipe, old) if old else session.recipe
            # With no history: an undo would lose the copy, and not bring back its fit.
            session.load(recipe, cache, session.path, seen=session.seen)
            session.trained()

        session.run(self, prepare, start_afresh)
