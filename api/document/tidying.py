"""Runs after every action, and drops each fact that has lost what it was about."""

from sikwu.api.document import tiles
from sikwu.api.document.format import Facts, Hand, State
from sikwu.api.document.game import Seats, discarder
from sikwu.api.document.scene import Scene

PEOPLE_FACTS = ("winner", "source", "liable", "losers", "kongs", "feeds", "round")


def close_hand(state: State) -> None:
    """Goes back to the hand that was put aside for this one."""
    state["hand"] = state["aside"].pop()


def close_all(state: State) -> None:
    while state["aside"]:
        close_hand(state)


def forget_people(state: State) -> None:
    """For when the numbers that name people come to mean others, as when a game starts or ends."""
    live = (state["aside"] or [state["hand"]])[0]
    for fact in PEOPLE_FACTS:
        live["facts"].pop(fact, None)  # type: ignore[misc]
    live["earlier"] = None


def tidy(before: Scene, state: State) -> None:
    scene = Scene(state, before.host)
    if scene.is_playing != before.is_playing:
        forget_people(state)
    if "loser" in scene.hand and not _has_losers(scene):
        close_hand(state)
    if scene.winners_hand.get("joins") and "entry" not in scene.winners_hand and not _shares_discard(scene):
        close_all(state)
    for hand in [*state["aside"], state["hand"]]:
        is_live = hand is not scene.winners_hand and "loser" not in hand
        _drop_strays(hand, scene.live_seats if is_live else scene.seats)


def _has_losers(scene: Scene) -> bool:
    winner, loser = scene.winners_hand["facts"].get("winner"), scene.hand["loser"]
    return scene.takes("losers") and winner != loser and {winner, loser} <= {*scene.seats.people}


def _shares_discard(scene: Scene) -> bool:
    entries = scene.game["entries"]
    return bool(entries) and discarder(entries[-1]) is not None


def _drop_strays(hand: Hand, seats: Seats) -> None:
    facts = hand["facts"]
    if facts.get("winner") not in seats.people:
        facts.pop("winner", None)
    others = [person for person in seats.people if person != facts.get("winner")]
    nameless = seats.round is None
    if facts.get("source") not in (*others, "wall", "discard" if nameless else "wall"):
        facts.pop("source", None)
    if facts.get("liable") not in (*others, "someone" if nameless else others[0]):
        facts.pop("liable", None)
    if facts.get("winning_tile") not in tiles.held_codes(hand):
        facts.pop("winning_tile", None)
    codes = [*tiles.codes_by_id(hand).values()]
    facts["losers"] = {
        who: text for who, text in facts.get("losers", {}).items() if int(who) in others and text
    }
    facts["feeds"] = {
        code: feed
        for code, feed in facts.get("feeds", {}).items()
        if codes.count(code) == 4 and feed in (*others, "added")
    }
    facts["kongs"] = [
        kong
        for kong in facts.get("kongs", [])
        if kong["player"] in seats.people and kong["feed"] in (*seats.people, "added", "concealed")
    ]
    if hand["tiles"]:
        facts.pop("total", None)
    else:
        facts.pop("extra_fan", None)
    hand["facts"] = without_blanks(facts)


def without_blanks(facts: Facts) -> Facts:
    blanks = [name for name, value in facts.items() if not value and (value != 0 or name == "extra_fan")]
    for name in blanks:
        del facts[name]  # type: ignore[misc]
    return facts
