"""Actions that arise where a host keeps the games, and several phones play one."""

from dataclasses import replace
from typing import Annotated

from sikwu.api.document.actions.memory import MOST_EXAMPLES, remember
from sikwu.api.document.actions.registry import action
from sikwu.api.document.format import Draft, Example, Settings
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.rules import check_settings
from sikwu.api.document.scene import Scene


@action()
def keep_hand(scene: Scene) -> None:
    """Of a hand that another phone overtook: it is not the one that they entered."""
    scene.draft.is_overtaken = False


@action()
def drop_hand(scene: Scene) -> None:
    """The deal's own facts are the whole table's, so they stay."""
    if scene.state.correction:
        scene.state.correction = None
    else:
        scene.state.draft = Draft(scene.draft.system, scene.draft.facts)


@action()
def use_hand(scene: Scene) -> None:
    """Opens it as a correction of the deal that overtook it."""
    if (rival := scene.rival) is None:
        raise RefusedError("gone")
    draft, winners = scene.draft, [win.winner for win in rival.wins]
    win = winners.index(seat) if (seat := draft.hand.facts.get("seat")) in winners else 0
    scene.state.correction = Draft(draft.system, dict(rival.facts), draft.hand, event=rival.id, win=win)
    scene.state.draft = Draft(draft.system, draft.facts)


@action()
def restore(
    scene: Scene, settings: Settings, memory: Annotated[list[Example], range(MOST_EXAMPLES + 1)]
) -> None:
    """Takes a backup's rules, and adds its examples. A game that is being played keeps its own rules."""
    check_settings(settings)
    scene.state.settings = replace(settings, language=scene.state.settings.language, table=None)
    if scene.is_playing:
        scene.rules.sit_at(scene.tables[-1].house)
    remember(scene.state, memory)
    scene.notice = "restored"
