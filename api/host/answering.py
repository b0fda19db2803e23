"""Answers a phone that has the key, in one transaction.

The phone sends its own document, as it does with no host. That is brought up to the host's game, the action
is applied to it as on a phone alone, and whatever that changed of the game is stored.
"""

import re
import secrets
from dataclasses import dataclass, replace
from sqlite3 import Connection

from sikwu.api.document.applying import Applied, apply
from sikwu.api.document.codec import as_json
from sikwu.api.document.format import Document, Json, id_from
from sikwu.api.document.refusal import Problem
from sikwu.api.document.requests import Reply, Request, as_text, read_request, reply_to
from sikwu.api.document.saved import opened_document, opened_scene
from sikwu.api.document.scene import Scene
from sikwu.api.document.standings import Standings, has_results, standings
from sikwu.api.document.steps import changed_elsewhere, deals_of, overtaken, with_rival
from sikwu.api.host.catching_up import News, caught_up, game_id, news_between
from sikwu.api.host.database import Database
from sikwu.api.host.games import Games, Stored
from sikwu.api.host.receipts import add_receipt, last_receipt
from sikwu.api.host.storing import Change
from sikwu.scoring import HouseRules

_PHONE = re.compile("[0-9a-f]{16}")


@dataclass
class _Request(Request):
    missed: int = 0  # the `News` that the page learnt after the action was tapped


@dataclass(frozen=True)
class Hosted:
    version: int  # of the phone's game, as the event stream gives it
    news: News
    notice: str | None  # the page's word for what the host did to the phone's game
    is_blank: bool  # a phone that is new to the host, and has no rules or examples of its own
    backup: str  # changes when the phone has more for the host to keep


@dataclass(frozen=True, kw_only=True)
class HostedReply(Reply):
    hosted: Hosted


def answer(request: str | bytes, database: Database, house: HouseRules | None = None) -> str:
    given = read_request(request, _Request)
    return as_text(database.transact(lambda connection: _Turn(connection, given, house).reply()))


def phone_of(document: Json) -> str | None:
    """The id that the host gave it, which is kept beside the document's own fields."""
    phone = document.get("phone")
    return phone if isinstance(phone, str) and _PHONE.fullmatch(phone) else None


class _Turn:
    def __init__(self, connection: Connection, given: _Request, house: HouseRules | None) -> None:
        self._connection, self._games, self._given, self._house = connection, Games(connection), given, house
        self._sent = self._document = opened_document(given.document, house)
        self._phone = phone_of(given.document) or secrets.token_hex(8)
        self._blobs: dict[str, str] = {}  # for the phone to store
        self._notice: str | None = None
        self._news = News.NONE

    def reply(self) -> HostedReply:
        given, games, is_new = self._given, self._games, phone_of(self._given.document) is None
        if is_new:
            games.add_aliases(self._scene().state.aliases)
        action, is_stale = self._checked_against_receipt()
        seen = self._document.state
        self._catch_up(may_join=not given.action)
        news = news_between(seen, self._document.state)
        if action and not is_stale:
            applied = self._applied(action, seen, max(news, given.missed))
        else:
            applied = Applied({}, "stale" if action else "done")
        document, state = self._document.as_json() | {"phone": self._phone}, self._document.state
        applied = replace(applied, document=document, blobs={**applied.blobs, **self._blobs})
        asked = replace(given, blobs=self._with_text_of(given.show), standings=None)
        reply = replace(reply_to(asked, applied, self._house), standings=self._standings())
        stored = games.get(game_id(state))
        backup = id_from(*(state.get(part) for part in ("settings", "memory", "past", "older")))
        is_blank = is_new and not (
            state.get("memory") or state.get("settings", {}).keys() - {"language", "table"}
        )
        hosted = Hosted(stored.version if stored else 0, news, self._notice, is_blank, backup)
        return HostedReply(**vars(reply), hosted=hosted)

    def _checked_against_receipt(self) -> tuple[Json | None, bool]:
        """The action, unless it has been done already, and whether it was made on an earlier document."""
        action, sent = self._given.action, self._sent
        is_stale = (action or {}).get("revision") != sent.revision
        if (receipt := last_receipt(self._connection, self._phone)) is None:
            return action, is_stale
        if sent.revision < receipt.revision:  # it was held up, or is from a copy of the phone's storage
            self._phone, is_stale = secrets.token_hex(8), True
        elif replied := receipt.missed_by(sent.as_json()):
            self._document, is_stale = opened_document(replied, self._house), True
            self._notice = "arrived" if action and not receipt.is_for(action) else None
        return None if receipt.is_for(action) else action, is_stale

    def _applied(self, action: Json, seen: Json, missed: int) -> Applied:
        """`seen` is the state that the player was looking at."""
        before, blobs = self._document, self._given.blobs
        if action.get("do") == "reopen_game":
            blobs = self._with_text_of(action.get("blob"))
        if action.get("do") == "delete_game" and (stored := self._stored_as(action.get("blob"))):
            if stored.summary in self._games.tables():
                return Applied({}, "refused", Problem("being_played"))
            before, action = self._with_past(stored), action | {"blob": stored.summary.blob}
        applied = apply(before.as_json(), action | {"revision": before.revision}, self._house, blobs)
        if applied.outcome != "done":
            return applied
        change = Change(action, blobs, before, opened_document(applied.document, self._house), self._house)
        was_moved = game_id(seen) != game_id(before.state)
        if (change.changes_game and missed) or (change.moves_phone and was_moved):
            return Applied({}, "refused", Problem("overtaken"))
        if rival := change.repeated_deal(self._games, self._phone):
            self._document = changed_elsewhere(before, with_rival(before.state, rival))
            return Applied({}, "refused", Problem("overtaken"))
        self._keep(change, missed)
        return applied

    def _keep(self, change: Change, missed: int) -> None:
        self._document, written = change.after, self._connection.total_changes
        change.store(self._games, self._phone)
        if change.moves_phone or change.action["do"] == "delete_game":
            self._catch_up(has_joined=change.action["do"] == "reopen_game")
        elif missed >= News.DEAL:  # any hand that it opened was begun before the last deal was seen
            state = change.after.state
            seen = {"game": {"events": [*deals_of(state).values()][:-1]}}
            self._document = changed_elsewhere(change.after, overtaken(state, seen))
        if self._connection.total_changes > written:
            sent, replied = self._sent.as_json(), self._document.as_json()
            add_receipt(self._connection, self._phone, sent, self._given.action or {}, replied)

    def _standings(self) -> Standings | None:
        """Of the host's games, with the phone's own copies that have diverged from them."""
        if (query := self._given.standings) is None:
            return None
        games = self._games
        copies = [one for one in self._scene().state.past if not games.holding(one.blob)]
        begun = [one for one in games.summaries() if has_results(one)]
        return standings([*copies, *begun], games.aliases(), query)

    def _with_past(self, stored: Stored) -> Document:
        """The phone is given a game that it deletes, so that Undo has it to bring back."""
        self._blobs[stored.summary.blob], state = stored.text, self._document.state
        others = [one for one in state.get("past", []) if one["blob"] != stored.summary.blob]
        return changed_elsewhere(self._document, state | {"past": [*others, as_json(stored.summary)]})

    def _catch_up(self, may_join: bool = False, has_joined: bool = False) -> None:
        scene = self._scene()
        if has_joined and scene.is_playing:
            scene.rules.sit_at(scene.tables[-1].house)
        state = caught_up(self._games, scene, self._document.state, may_join)
        self._document = changed_elsewhere(self._document, state)
        self._blobs |= scene.blobs
        self._notice = scene.notice or self._notice

    def _scene(self) -> Scene:
        return opened_scene(self._document.state, self._house)

    def _stored_as(self, blob: object) -> Stored | None:
        return self._games.get(self._games.holding(blob)) if isinstance(blob, str) else None

    def _with_text_of(self, blob: object) -> dict[str, str]:
        """The request's blobs, with the host's game as it is now in place of any earlier copy."""
        stored = self._stored_as(blob)
        return self._given.blobs | ({str(blob): stored.text} if stored else {})
