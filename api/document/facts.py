"""Which of a draft's facts still stand, and which of them count."""

import re
from contextlib import suppress
from typing import Any

from sikwu.api.document import tiles
from sikwu.api.document.format import Draft, Facts, Hand
from sikwu.api.document.scene import Scene
from sikwu.scoring import InputError
from sikwu.scoring.game.events import Deal, Win
from sikwu.scoring.game.pricing import counts_for, unnoted_kongs
from sikwu.scoring.game.replay import State as Table
from sikwu.scoring.given import infer
from sikwu.scoring.rulebook.facts import COMMON_FACTS, Context, Fact, Kind, Scope

DEAL_SCOPES = (Scope.DEAL, Scope.DRAW, Scope.GAME)
ADDED = "added"  # in place of who fed a kong
NO_MORE = ","  # ends a fact's tiles once the player has said that they are all. Notation ignores it


def holder_of(fact: Fact, draft: Draft) -> Facts:
    return draft.facts if fact.scope in DEAL_SCOPES else draft.hand.facts


def is_the_tables(fact: Fact, table: Table) -> bool:
    """An option that has a question's id answers it for the whole table."""
    return bool(fact.question) and fact.id in table.house.options


def is_listed(fact: Fact, draft: Draft) -> bool | None:
    """Whether the deal's list for this fact has the winner. None, until there is a list and a winner."""
    listed, winner = draft.facts.get(fact.listed_in), draft.hand.facts.get("seat")
    return None if listed is None or winner is None else winner in listed


def is_tiles(held: str) -> bool:
    """A loser's score is a number as it was typed, or a hand in notation."""
    return bool(re.search("[0-9][mpsz]", held))


def context_of(draft: Draft, table: Table) -> Context:
    given = {**draft.facts, **draft.hand.facts}
    context = table.context({key: given[key] for key in given if key not in table.house.loser_facts}, *Scope)
    with suppress(InputError):  # scoring the hand reports it
        infer(tiles.as_scored(draft.hand, draft.hand.layouts[0]), context, table.house)
    return context


def offered_facts(draft: Draft, table: Table) -> list[Fact]:
    """A fact has a control, and counts, only while it is listed here."""
    context = context_of(draft, table)
    return [
        fact
        for fact in table.house.system.facts.values()
        if (
            fact.scope in DEAL_SCOPES
            or is_the_tables(fact, table)
            or counts_for(fact, bool(draft.hand.tiles))
        )
        and not (fact.is_inferred or fact.kind is Kind.MELDS or (fact.scope is Scope.GAME and table.position))
        and fact.is_offered(context, table.house)
    ]


def short_facts(draft: Draft, table: Table) -> list[str]:
    """Those with fewer tiles than expected, unless the player has said that there are no more."""
    hand, context = tiles.as_scored(draft.hand, draft.hand.layouts[0]), context_of(draft, table)
    return [
        fact.id
        for fact in table.house.system.facts.values()
        if fact.expected
        and fact.is_offered(context, table.house)
        and not (given := draft.facts.get(fact.id, "")).endswith(NO_MORE)
        and 0 < len(tiles.codes_in(given)) < fact.expected(hand, context)
    ]


def unfed_kongs(draft: Draft, fact: Fact) -> list[str]:
    """A face for each of the hand's exposed kongs, less as many as were noted for the winner in play."""
    hand = draft.hand
    faces = [
        str(one.tiles[0])
        for one in tiles.as_scored(hand, hand.layouts[0]).melds
        if one.is_kong and one.exposed
    ]
    if not faces or "seat" not in hand.facts:
        return []
    win = Win(hand.facts["seat"], layouts=tiles.notations(hand))
    return faces[len(faces) - unnoted_kongs(win, Deal(id="", facts=draft.facts), fact.id, exposed=True) :]


def drop_stale_facts(scene: Scene) -> None:
    """Drops each fact that has lost what it was about, as when a player leaves or the system changes."""
    state = scene.state
    deals = {one.id: one for one in state.game.events if isinstance(one, Deal)} if state.game else {}
    if (past := state.correction) and (past.event not in deals or past.win > len(deals[past.event].wins)):
        state.correction = None
    state.draft.event, state.draft.win, live = None, 0, state.draft.hand
    rival = deals.get(state.draft.rival or "")
    needs_hand = rival is None or bool(rival.wins)  # a draw or a false win can be repeated with none
    if needs_hand and not (live.tiles or live.facts or live.total is not None):
        state.draft.is_overtaken, state.draft.rival = False, None
    if scene.past_deal and scene.fellow_wins and "discarder" not in scene.draft.hand.facts:
        scene.draft.hand.facts |= {"self_draw": False, "discarder": scene.past_deal.discarder}
    for draft in filter(None, (state.draft, state.correction)):
        table, hand = scene.table_for(draft), draft.hand
        if draft.system not in ("", table.house.system.id):
            common = {fact.id for fact in COMMON_FACTS}
            draft.facts, hand.facts = (
                {key: facts[key] for key in facts if key in common} for facts in (draft.facts, hand.facts)
            )
            hand.total, hand.feeds, hand.earlier, draft.loser = None, {}, None, None
        draft.facts, hand.facts = _standing(draft.facts, table, True), _standing(hand.facts, table, False)
        _drop_contradictions(draft, table)
        if draft.loser and not (table.house.loser_facts and draft.loser.person in _others(hand, table)):
            draft.loser = None
        draft.system = "" if draft == Draft(draft.system) else table.house.system.id


def _others(hand: Hand, table: Table) -> list[str]:
    return [person for person in table.seats if person != hand.facts.get("seat")]


def _standing(facts: Facts, table: Table, are_the_deals: bool) -> Facts:
    kept = {}
    for name, value in facts.items():
        fact = table.house.system.facts.get(name)
        if not fact or (fact.scope in DEAL_SCOPES) != are_the_deals or name in table.carried_facts:
            continue
        if fact.kind is Kind.SCORES:
            scores = value.items() if isinstance(value, dict) else ()
            value = {
                who: held for who, held in scores if who in table.seats and held and isinstance(held, str)
            }
        elif isinstance(value, list):
            value = [item for item in value if _is_readable(fact, [item], table)]
        elif fact.kind in (Kind.PLAYERS, Kind.KONGS, Kind.PATTERNS):
            continue
        is_given = value is not None if fact.default is None else value
        if is_given and (fact.kind is Kind.SCORES or _is_readable(fact, value, table)):
            kept[name] = value
    return kept


def _is_readable(fact: Fact, value: Any, table: Table) -> bool:
    try:
        table.context({fact.id: value}, *Scope)
    except InputError:
        return False
    return True


def _drop_contradictions(draft: Draft, table: Table) -> None:
    hand = draft.hand
    facts, known, others = hand.facts, table.house.system.facts, _others(hand, table)
    winner = facts.get("seat")
    for name in [*facts]:
        if known[name].kind is Kind.SCORES:
            facts[name] = {person: held for person, held in facts[name].items() if person != winner}
        is_the_winner = name != "seat" and known[name].kind is Kind.PLAYER and facts[name] == winner
        if is_the_winner or is_listed(known[name], draft) is not None:
            del facts[name]
    if table.position and facts.get("self_draw") is False and "discarder" not in facts:
        del facts["self_draw"]
    if not (facts.get("gathered") or hand.layouts[1:]):
        facts.pop("claimed", None)  # the tiles now show what was
    if facts.get("winning_tile") not in tiles.held_codes(hand):
        facts.pop("winning_tile", None)
    codes = [tile.code for tile in hand.tiles]
    hand.feeds = {
        code: one for code, one in hand.feeds.items() if codes.count(code) == 4 and one in (*others, ADDED)
    }
    if hand.tiles:
        hand.total = None
