"""Saving and opening a project, or a published model."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_type_hints

from scoring.core.errors import UserError
from scoring.core.messages import msg
from scoring.core.progress import SILENT, Progress
from scoring.project.declined import final_fit
from scoring.project.format.archive import open_archive, write_archive
from scoring.project.models import fitted
from scoring.project.population import split
from scoring.project.published import Published
from scoring.project.recipe import Recipe
from scoring.project.stages import Cache, Stage
from scoring.project.validation.folds import fold_fits
from scoring.project.variables import binned, remember_variables, selection


@dataclass(frozen=True)
class Project:
    """An open project: its recipe, and the results at hand."""

    recipe: Recipe
    cache: Cache = field(default_factory=Cache)


def save_project(
    path: Path,
    project: Project,
    progress: Progress = SILENT,
    *,
    compress: bool = True,
    by_command: bool = False,
) -> None:
    _refuse_to_replace_published(path)
    results = {
        name: project.cache.get(each) for name, each in stored_stages(project.recipe).items()
    }
    current = {name: result for name, result in results.items() if result is not None}
    write_archive(
        path,
        "project",
        {"recipe": project.recipe, **current},
        progress,
        compress=compress,
        by_command=by_command,
    )


def save_published(path: Path, published: Published) -> None:
    write_archive(path, "published", {"published": published})


def open_file(path: Path, progress: Progress = SILENT) -> Project | Published:
    with open_archive(path, progress) as archive:
        if archive.content == "published":
            return archive.read("published", Published)
        project = Project(archive.read("recipe", Recipe))
        for name, stage in stored_stages(project.recipe).items():
            if name in archive.parts:
                kind = get_type_hints(stage.function)["return"]
                project.cache.pin(stage, archive.read(name, kind))
        remember_variables(project.recipe, project.cache)
        return project


def predates_safeguards(project: Project) -> bool:
    """Whether the model in use is a fit of 0.1.0, which caps no blank and withholds no value."""
    found = project.cache.get(fitted(project.recipe, project.recipe.models.chosen))
    return found is not None and found.fit.min_bin_rows is None


def without_fits(project: Project) -> Cache:
    """A cache with which all is worked out by today's methods, on the same samples."""
    cache, stage = Cache(), split(project.recipe)
    if (drawn := project.cache.get(stage)) is not None:
        cache.pin(stage, drawn)
    return cache


def is_project(path: Path) -> bool:
    """Whether a file is a project. A published model also ends in .baremo."""
    return content_of(path) == "project"


def may_hold_hand_work(path: Path) -> bool:
    """Whether a file is a project, and not known to be just as `baremo build` left it."""
    if not is_project(path):
        return False
    with open_archive(path) as archive:
        return not archive.by_command


def _refuse_to_replace_published(path: Path) -> None:
    """Officers would lose their model, and be handed the clients' rows in its place."""
    if content_of(path) == "published":
        raise UserError(
            msg(
                "“{name}” is a published model, and would be lost. Choose another name.",
                name=path.name,
            )
        )


def content_of(path: Path) -> str | None:
    """“project” or “published”, and None for any other file."""
    try:
        with open_archive(path) as archive:
            return archive.content
    except UserError:
        return None


def stored_stages(recipe: Recipe) -> dict[str, Stage[Any]]:
    """The results kept in the file, where they were current when it was saved.

    They are the ones that come of a random draw or a search. Stored, they reopen the same on
    another machine, and in a later version whose searches are better.
    """
    candidates = list(enumerate(recipe.models.candidates))
    return {
        "split": split(recipe),
        "bins": binned(recipe),
        "selection": selection(recipe),
        **{f"models/{position}": fitted(recipe, each) for position, each in candidates},
        **{f"inferred/{at}": final_fit(recipe, e) for at, e in candidates if recipe.has_declined},
        **{f"folds/{position}": fold_fits(recipe, each) for position, each in candidates},
    }
