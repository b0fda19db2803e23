"""Actions on what is known of the win. `None` takes an answer back."""

from typing import Annotated, Any, Literal

from sikwu.api.document import format
from sikwu.api.document.actions.registry import action
from sikwu.api.document.checking import fits
from sikwu.api.document.format import Facts, Feed, Kong, Person, Place, PlayingCode, Typed
from sikwu.api.document.outcome import offered_events, outcome
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.scene import Scene
from sikwu.api.document.tidying import close_hand
from sikwu.scoring import InputError
from sikwu.scoring.core.facts import MAX_HORSES, MAX_KONGS
from sikwu.scoring.systems.extra_fan import MOST_EXTRA_FAN

_Answered = Literal["winner", "source", "round", "winning_tile", "liable", "joker_indicator", "total"]


@action("hand")
def set_fact(scene: Scene, fact: _Answered, value: Any = None) -> None:
    facts: Any = _facts(scene)
    if value is not None and not fits(Facts)({fact: value}):
        raise InputError("bad_action", f"That is no value for {fact}.")
    if (fellows := [one["who"] for one in scene.fellow_wins]) and fact in ("winner", "source"):
        is_new = "entry" not in scene.hand  # its discarder is that of the win before
        if value in (*fellows, "wall") or (is_new and (fact == "source" or value == facts.get("source"))):
            raise RefusedError("same_discard", field=fact)
    facts.pop(fact, None)
    if value is not None:
        facts[fact] = value


@action("hand:total")
def type_total(scene: Scene, text: Typed) -> None:
    _facts(scene)["total"] = text


@action("hand:loser {person}")
def type_loser(scene: Scene, person: Person, text: Typed) -> None:
    _facts(scene).setdefault("losers", {})[str(person)] = text


@action("hand")
def set_event(scene: Scene, event: Typed, on: bool) -> None:
    facts = _facts(scene)
    if event not in offered_events(scene):
        raise RefusedError("gone")
    facts["events"] = sorted({*facts.get("events", [])} - {event}) + [event] * on


@action("hand")
def add_fan(scene: Scene, fan: Literal[-1, 1]) -> None:
    facts = _facts(scene)
    facts["extra_fan"] = max(min(facts.get("extra_fan", 0) + fan, MOST_EXTRA_FAN), -MOST_EXTRA_FAN)


@action("hand")
def set_horse(
    scene: Scene, place: Annotated[int, range(MAX_HORSES)], code: PlayingCode | None = None
) -> None:
    _facts(scene).setdefault("horses", [])[place : place + 1] = [code] if code else []


@action("hand")
def set_feed(scene: Scene, code: PlayingCode, feed: Feed | None = None) -> None:
    feeds = _facts(scene).setdefault("feeds", {})
    feeds.pop(code, None)
    if feed is not None:
        feeds[code] = feed


@action("hand")
def note_kong(scene: Scene, kong: Kong) -> None:
    kongs = _facts(scene).setdefault("kongs", [])
    if (
        kong["player"] == kong["feed"]
        or sum(one["player"] == kong["player"] for one in kongs) >= MAX_KONGS // 4
    ):
        raise RefusedError("too_many_kongs", field="kongs")
    kongs.append(kong)


@action("hand")
def drop_kong(scene: Scene, place: Place) -> None:
    del _facts(scene).get("kongs", [])[place : place + 1]


@action("hand")
def score_loser(scene: Scene, person: Person) -> None:
    """Puts the winner's hand aside, to score a loser's tiles."""
    if "winner" not in _facts(scene) or not (scene.in_game or "round" in _facts(scene)):
        raise RefusedError("round_first", field=f"loser-{person}")
    scene.state["aside"].append(scene.hand)
    scene.state["hand"] = {**format.new_hand(), "loser": person}


@action("hand")
def use_loser(scene: Scene) -> None:
    found = outcome(scene)
    if "loser" not in scene.hand or not found.is_settled:
        raise RefusedError("unanswered")
    scene.winners_hand["facts"].setdefault("losers", {})[str(scene.hand["loser"])] = str(found.total)
    close_hand(scene.state)


@action("hand")
def go_back(scene: Scene) -> None:
    """Leaves a loser's tiles, a correction or a further winner unused."""
    if scene.state["aside"]:
        close_hand(scene.state)


def _facts(scene: Scene) -> Facts:
    if "loser" in scene.hand:
        raise RefusedError("gone")
    return scene.hand["facts"]
