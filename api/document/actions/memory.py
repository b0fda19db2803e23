"""Actions on the tile memory."""

from typing import Annotated

from sikwu.api.document.actions.registry import action
from sikwu.api.document.format import BlobId, Example, State
from sikwu.api.document.scene import Scene

MOST_EXAMPLES = 300  # as many as a memory file may hold


def remember(state: State, examples: list[Example]) -> None:
    """A crop has one name. When the memory is full, the oldest examples make room, and lessons last."""
    named = {one.crop: one for one in examples}
    kept = [one for one in state.memory if one.crop not in named]
    surplus = max(len(kept) + len(named) - MOST_EXAMPLES, 0)
    dropped = {one.crop for one in sorted(kept, key=lambda one: one.lesson)[:surplus]}
    state.memory = [one for one in [*kept, *named.values()] if one.crop not in dropped][-MOST_EXAMPLES:]


@action()
def learn(scene: Scene, examples: Annotated[list[Example], range(MOST_EXAMPLES + 1)]) -> None:
    remember(scene.state, examples)


@action()
def forget(scene: Scene, crop: BlobId | None = None) -> None:
    """With no `crop`, clears the memory."""
    scene.state.memory = [one for one in scene.state.memory if crop not in (None, one.crop)]
