"""Stores what an action did to a phone's document, so far as it concerns the other phones."""

import time
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from sikwu.api.document.format import Document, Json
from sikwu.api.document.past import all_past
from sikwu.api.document.saved import opened_document, opened_game, opened_scene
from sikwu.api.document.scene import Scene
from sikwu.api.document.steps import deals_of, facts_of, next_step
from sikwu.api.host.catching_up import game_id, shared_facts
from sikwu.api.host.games import Games
from sikwu.scoring import HouseRules
from sikwu.scoring.core.notation import parse_hand, tidy
from sikwu.scoring.game.events import Deal, Win


@dataclass
class Change:
    action: Json
    blobs: dict[str, str]  # that came with it
    before: Document  # which was up to date with the host
    after: Document
    house: HouseRules | None

    @property
    def moves_phone(self) -> bool:
        """To another game, or to another copy of this one."""
        return game_id(self.after.state) != game_id(self.before.state) or self.action["do"] == "reopen_game"

    @property
    def changes_game(self) -> bool:
        before, after = self.before.state, self.after.state
        is_noted = facts_of(before) != facts_of(after) and self._scene.is_playing
        return not self.moves_phone and (is_noted or before.get("game") != after.get("game"))

    def repeated_deal(self, games: Games, phone: str) -> str | None:
        """Another phone's deal, if this records what looks like the same one, and nobody has been asked."""
        if not self._is_record or not deals_of(self.before.state):
            return None
        *_, last, new = (one for one in self._scene.game.events if isinstance(one, Deal))
        is_asked = self.before.state.get("draft", {}).get("rival") == last.id
        if is_asked or games.recorder(self._scene.game.id) == phone:
            return None
        return last.id if _are_alike(last, new) else None

    def store(self, games: Games, phone: str) -> None:
        if self.changes_game:
            games.put(self._scene.game, shared_facts(self._scene), time.time(), phone)
        if self._is_record:
            games.set_recorder(self._scene.game.id, phone)
        if self.action["do"] == "delete_game" and (deleted := games.holding(self.action["blob"])):
            games.set_deleted(deleted, True)
        for game in self._brought_back():
            games.set_deleted(game, False)
        if self.moves_phone:
            self._move(games, phone)
        games.set_aliases(self.after.state.get("aliases", {}))

    @property
    def _is_record(self) -> bool:
        is_new = deals_of(self.after.state).keys() - deals_of(self.before.state).keys()
        return bool(is_new) and self.action["do"] in ("record", "draw", "false_win")

    @cached_property
    def _scene(self) -> Scene:
        return opened_scene(self.after.state, self.house)

    @property
    def _undone(self) -> str | None:
        return next_step(self.before.undo) if self.action["do"] == "undo" else None

    def _brought_back(self) -> set[str]:
        """The games that it puts among the past ones, though they may have been deleted."""
        if self.action["do"] == "load":
            file = opened_scene(opened_document(self.action["document"], self.house).state, self.house)
            file.blobs = self.blobs
            return {one.id for one in (*all_past(file), file.state.game) if one}
        past = self.after.state.get("past", []) if self._undone == "delete_game" else []
        return {one["id"] for one in past if one not in self.before.state.get("past", [])}

    def _move(self, games: Games, phone: str) -> None:
        """The other phones follow this one into their table's next game, and back if that is undone."""
        left, game = games.get(game_id(self.before.state)), self._scene.state.game
        if game:
            games.offer(game, shared_facts(self._scene), time.time())
            games.set_deleted(game.id, False)
            games.lead(game.id, None)
        if left and self._undone == "start" and not opened_game(left.text).events[1:]:
            games.set_deleted(left.id, True)
            games.lead(left.id, game.id if game else None)
        elif left and game and not self._undone and next_step(self.after.undo) == "start":
            old, new = ({tidy(one.name) for one in people} for people in (left.summary.players, game.people))
            if new <= old or (left.summary.is_over and new & old):
                games.lead(left.id, game.id)
            elif left.summary.hands:
                games.leave(left.id, phone)


def _are_alike(one: Deal, other: Deal) -> bool:
    """However long apart they were recorded, as a phone may be picked up at any time."""
    if not (one.wins or other.wins):
        return one.offender == other.offender
    return any(
        (win.winner, one.discarder) == (rival.winner, other.discarder)
        or (_tiles(win) and _tiles(win) == _tiles(rival))
        for win, rival in product(one.wins, other.wins)
    )


def _tiles(win: Win) -> object:
    return win.layouts and parse_hand(win.layouts[0]).playing_tiles
