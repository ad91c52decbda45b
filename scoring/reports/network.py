"""What a window says about its model and the shared folder."""

from collections.abc import Sequence
from datetime import date, timedelta

from scoring.core.messages import Message, joined, msg
from scoring.project.network.exchange import Exchange
from scoring.project.network.releases import in_force, series
from scoring.project.published import Published
from scoring.reports.terms import quoted

NONE_IN_FORCE = msg("No model is in force in the shared folder.")


def edition_name(published: Published) -> Message:
    return msg("{name}, version {version:d}", name=published.model.name, version=published.version)


def dated_edition(published: Published) -> Message:
    return msg("{edition}, from {day}", edition=edition_name(published), day=published.applies_from)


def now_in_force(published: Published) -> Message:
    return msg("{edition} is now in force.", edition=edition_name(published))


def withdrawn(published: Published) -> Message:
    return msg("{edition} was withdrawn.", edition=edition_name(published))


def effect_on_others(new: Published, versions: Sequence[Published], day: date) -> Message | None:
    """What a person may not expect of putting a model in force on that day."""
    own = [each for each in versions if series(each) == series(new) and each.applies_from]
    first_to_come = max(day, date.today() + timedelta(days=1))
    if due := [each for each in own if each.applies_from and each.applies_from >= first_to_come]:
        return msg(
            "Version {version:d}, which is due on {day}, will then never apply.",
            version=due[-1].version,
            day=due[-1].applies_from,
        )
    if own or not (current := in_force(versions, day)):
        return None
    return msg(
        "Under this name it replaces no model, and branches will go on using {names} too. To "
        "replace one, give this one the same name.",
        names=quoted(each.model.name for each in current),
    )


def not_in_force(opened: Published, versions: Sequence[Published], day: date) -> Message | None:
    """Why a model that was opened by hand is not the one to decide with."""
    own = [each for each in versions if series(each) == series(opened)]
    current = next(iter(in_force(own, day)), None)
    same = [each for each in own if each.fingerprint == opened.fingerprint]
    if not versions or (current and current.edition == opened.edition):
        return None
    listed = next((each for each in same if each.version == opened.version), None)
    if listed and listed.applies_from and listed.applies_from > day:
        why = msg("This version only applies from {day}.", day=listed.applies_from)
    elif current and opened.version < current.version:
        why = msg("This is version {version:d}, an older one.", version=opened.version)
    else:
        why = msg("This model is not in force.")
    if current is None:
        return why
    since = msg(
        "Version {version:d} is in force since {day}.",
        version=current.version,
        day=current.applies_from,
    )
    return joined(why, since)


def folder_trouble(last: Exchange) -> Message | None:
    if not last.reached:
        return msg("The shared folder is out of reach. Work goes on here, and catches up later.")
    return joined(*last.problems[:2]) if last.problems else None
