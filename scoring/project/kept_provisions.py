"""The assumptions of provisions that were typed for a published model, which cannot hold them."""

from contextlib import suppress
from pathlib import Path

from scoring.core.errors import UserError, file_errors
from scoring.core.settings import user_folder
from scoring.evaluation.plan import ProvisionPlan
from scoring.project.format.archive import SUFFIX, open_archive, write_archive
from scoring.project.network.releases import series
from scoring.project.published import Published


def keep_plan(published: Published, plan: ProvisionPlan) -> None:
    """Keep a plan on this computer, for this model and its later versions."""
    with file_errors(path := _path(published)):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_archive(path, "provisions", {"plan": plan})


def kept_plan(published: Published) -> ProvisionPlan | None:
    """None for a model that carries a plan of its own: head office's table comes first."""
    if published.provisions is None:
        with suppress(UserError), open_archive(_path(published)) as archive:
            return archive.read("plan", ProvisionPlan)
    return None


def _path(published: Published) -> Path:
    return user_folder() / "provisions" / f"{series(published)}{SUFFIX}"
