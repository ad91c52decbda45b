"""The offer to fit again a model that an earlier Baremo fitted."""

from gui.session import Session
from gui.widgets.basic import button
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
                "Baremo 0.1.0 fitted this model, without today's safeguards for blanks and "
                "privacy. A copy is kept if you fit it again."
            )
        )
        self._session = session
        self.line.addWidget(button(FIT_AGAIN, self._fit_again))
        self.hide()

    def _fit_again(self) -> None:
        session, project = self._session, Project(self._session.recipe, self._session.cache)

        def prepare(run: Run) -> tuple[Published | None, Cache]:
            return fitted_model(project.recipe, run), without_fits(project)

        def start_afresh(ready: tuple[Published | None, Cache]) -> None:
            old, session.cache = ready
            if old:
                session.edit(with_frozen(session.recipe, old), FIT_AGAIN)
            session.trained()
            self.hide()

        session.run(self, prepare, start_afresh)
