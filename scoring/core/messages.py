"""Sentences as values: the engine returns them, and whoever shows one translates it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Message:
    """An English template and the values that fill it.

    A value may be the user's text (shown as it is), a number (`{auc:.3f}`, `{share:.1%}`,
    `{rows}`; `{row:d}` for no thousands mark), a date, another message, or a tuple of those,
    which reads "a, b and c" (`{names:or}` for "a, b or c", `{parts:semicolons}` for "a; b; c").
    """

    template: str
    params: Mapping[str, object] = field(default_factory=dict, hash=False)
    plural: str | None = None
    context: str | None = None


Text = Message | str
"""Words to show. A plain string is the user's own text, and is never translated."""

CROSS = " × "
"""What stands between the two columns in the name of a cross."""


class ColumnName(str):
    """The name of a column or a cross. It equals the plain name, and is shown as its label."""

    __slots__ = ()


@dataclass(frozen=True)
class Nameable(Message):
    """Words that give way to the user's own, where the localiser's glossary has this key."""

    key: Hashable = None


def nameable(key: Hashable, otherwise: object) -> Message:
    """Whatever the glossary says under this key, or else any value that may fill a message."""
    return Nameable("{words}", {"words": otherwise}, key=key)


def msg(template: str, /, **params: object) -> Message:
    """A message. The template must be a literal, so that the translation check finds it."""
    return Message(template, params)


def nmsg(singular: str, plural: str, n: int, /, **params: object) -> Message:
    """A message whose wording depends on the count, which fills `{n}`."""
    return Message(singular, {"n": n, **params}, plural=plural)


def cmsg(context: str, template: str, /, **params: object) -> Message:
    """A message whose English has several translations, told apart by the context."""
    return Message(template, params, context=context)


def some(items: Sequence[object], most: int = 8) -> tuple[object, ...]:
    """A list for a sentence. A long one ends in "and 12 more"."""
    if len(items) <= most + 1:
        return tuple(items)
    return (*items[:most], msg("{count} more", count=len(items) - most))


def plain_codes(codes: Sequence[object]) -> tuple[object, ...]:
    """Special codes as they are in the file: a code is no amount, and takes no thousands mark."""
    return tuple(Message("{code:plain}", {"code": code}) for code in codes)


def joined(*parts: Text) -> Message:
    """Several sentences as one paragraph."""
    return Message("{parts:sentences}", {"parts": parts})
