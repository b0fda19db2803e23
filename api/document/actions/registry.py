"""Makes a function an action. Its parameters are the action's fields."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, get_type_hints

from sikwu.api.document.checking import Check, fits_fields
from sikwu.api.document.format import Json

Run = TypeVar("Run", bound=Callable[..., None])


@dataclass(frozen=True)
class Action:
    name: str
    run: Callable[..., None]
    _topic: str

    @cached_property
    def takes(self) -> Check:
        kinds = get_type_hints(self.run, include_extras=True)
        del kinds["scene"], kinds["return"]
        return fits_fields(kinds, frozenset([*kinds][: len(kinds) - len(self.run.__defaults__ or ())]))

    def topic(self, fields: Json) -> str:
        return self._topic.format_map(fields)


ACTIONS: dict[str, Action] = {}


def action(topic: str = "") -> Callable[[Run], Run]:
    """The topic is for undo: `hand` for work on the hand, `hand:FIELD` for typing, `entry` to record."""

    def register(run: Run) -> Run:
        ACTIONS[run.__name__] = Action(run.__name__, run, topic)
        return run

    return register
