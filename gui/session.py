"""What is open in a window: the recipe with its history, the cache of results, and the workers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.network import FolderWatch
from gui.widgets.dialogs import show_error
from gui.workers import Job, Workers
from scoring.card.dictionary import Dictionary
from scoring.core.errors import UserError
from scoring.core.files import Stamp
from scoring.core.messages import Message, Text
from scoring.project.network.releases import series
from scoring.project.published import Published
from scoring.project.recipe import Recipe, source_paths, with_value
from scoring.project.stages import Cache, Run, Step
from scoring.project.undo import UndoHistory

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class SaveState:
    """What a save would write at some moment."""

    recipe: Recipe
    trainings: int


class Session(QObject):
    changed = Signal()
    """The recipe is another, or slow work has left a new result in the cache."""
    decided = Signal()
    """The user made a decision, as against undoing one."""
    replaced = Signal()
    """Another project, or a published model, took the place of what was open."""
    step_wanted = Signal(object, bool)
    entry_wanted = Signal(object)
    """An entry of the log is to be opened in the form."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workers = Workers(self)
        self.history = UndoHistory()
        self.cache = Cache()
        self.path: Path | None = None
        self.seen: Stamp | None = None
        """That file, as this window last read or wrote it."""
        self.published: Published | None = None
        self.following = False
        """Whether `published` is whichever version the shared folder has in force."""
        self.folder = FolderWatch(self)
        self.folder.changed.connect(self._keep_up)
        self.also_read: set[Path] = set()
        """Files that were read for a page, such as a batch, and are no part of the recipe."""
        self._trainings, self._had_models = 0, True
        self.saved = self.state

    @classmethod
    def of(cls, widget: QWidget) -> "Session":
        """The session of the main window, which the widget or its dialog belongs to."""
        while parent := widget.parentWidget():
            widget = parent
        session = widget.findChild(cls)
        assert session
        return session

    @property
    def recipe(self) -> Recipe:
        return self.history.current

    @property
    def dictionary(self) -> Dictionary:
        return (self.published.model if self.published else self.recipe).dictionary

    @property
    def models(self) -> tuple[Published, ...]:
        """The models among which an applicant's scope chooses."""
        return self.folder.in_force if self.following else ()

    @property
    def state(self) -> SaveState:
        return SaveState(self.recipe, self._trainings)

    def has_left(self, state: SaveState) -> bool:
        return self.recipe is not state.recipe or self._trainings != state.trainings

    @property
    def modified(self) -> bool:
        return self.has_left(self.saved)

    @property
    def inputs(self) -> list[Path]:
        """The files that what is open was made from, which no export may replace."""
        return [*([self.path] if self.path else []), *source_paths(self.recipe), *self.also_read]

    def edit(self, recipe: Recipe, decision: Text) -> None:
        """Make a decision, which can be undone under that name."""
        self.history.decide(recipe, decision)
        self.decided.emit()
        self.changed.emit()

    def set(self, path: str, value: object, decision: Text) -> None:
        """`edit` for one field, such as "sampling.holdout"."""
        self.edit(with_value(self.recipe, path, value), decision)

    def undo(self) -> None:
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.history.redo()
        self.changed.emit()

    def trained(self) -> None:
        """Say that a slow stage has finished: the pages show it, and the file lacks it."""
        self._trainings += 1
        self.changed.emit()

    def load(
        self,
        recipe: Recipe,
        cache: Cache | None = None,
        path: Path | None = None,
        published: Published | None = None,
        seen: Stamp | None = None,
    ) -> None:
        self.workers.cancel_all()
        self.history, self.cache = UndoHistory(recipe), cache or Cache()
        self.path, self.seen, self.published, self.saved = path, seen, published, self.state
        self.also_read.clear()
        self.following = False
        self.replaced.emit()

    def follow(self) -> None:
        """Work with the models in force. What was typed for an earlier version stays."""
        if self.published is None:
            self.load(Recipe(), published=self.folder.in_force[0])
        self.following, self.path = True, None
        self._keep_up()
        self.changed.emit()

    def use(self, published: Published) -> None:
        """Go over to another of the models in force."""
        if published is not self.published and any(published is each for each in self.models):
            self.published = published
            self.changed.emit()

    def _keep_up(self) -> None:
        if self.following and self.published:
            own = series(self.published)
            if self.models:
                self.use(min(self.models, key=lambda each: series(each) != own))
            if self._had_models != bool(self.models):
                self._had_models = bool(self.models)
                self.changed.emit()

    def go_to(self, step: Step, *, start: bool = False) -> None:
        """Show a step's page and, with `start`, do what its main button does."""
        self.step_wanted.emit(step, start)

    def run(
        self,
        owner: QWidget,
        work: Callable[[Run], T],
        done: Callable[[T], object],
        *,
        task: Message | None = None,
        failed: Callable[[UserError], object] | None = None,
        partial: Callable[[Any], object] | None = None,
        ended: Callable[[], object] | None = None,
        may_train: bool = False,
        precious: bool = False,
        after: Job | None = None,
    ) -> Job:
        """Start work on a thread. By default a user's error is shown in a message box."""
        cache = self.cache
        job = Job(
            owner,
            lambda progress: work(Run(cache, progress, may_train)),
            done,
            failed or (lambda error: show_error(owner, error.message)),
            partial,
            ended,
            task,
            precious=precious or may_train,
        )
        return self.workers.start(job, after)


class LatestJob:
    """Work of which only the newest request matters, such as a preview that follows typing."""

    def __init__(self, session: Session, owner: QWidget) -> None:
        self._session, self._owner = session, owner
        self.job: Job | None = None

    def run(self, work: Callable[[Run], T], done: Callable[[T], object], **options: Any) -> None:
        """Start work in the place of any earlier. Takes the options of `Session.run`."""
        self.cancel()
        self.job = self._session.run(self._owner, work, done, after=self.job, **options)

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
