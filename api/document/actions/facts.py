"""Actions on what is known of the deal and its win. `None` takes an answer back."""

from typing import Any, Literal

from sikwu.api.document.actions.registry import action
from sikwu.api.document.actions.settings import set_option, set_value
from sikwu.api.document.deal import kong_entry, outcome
from sikwu.api.document.facts import DEAL_SCOPES, NO_MORE, holder_of, is_listed, is_the_tables, unfed_kongs
from sikwu.api.document.format import Code, Face, Hand, Loser, Place, Typed
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.scene import Scene
from sikwu.api.document.tiles import codes_in
from sikwu.scoring.rulebook.facts import Fact, Kind, Scope


@action("hand")
def set_fact(scene: Scene, fact: Typed, value: Any = None) -> None:
    """A past hand takes the table's answers as its own, so that the rules stay as they were."""
    known = _fact(scene, fact)
    if is_the_tables(known, scene.table) and not scene.past_deal:
        set_option(scene, scene.table.house.system.id, fact, value)
    elif is_listed(known, scene.draft) is not None:
        tick(scene, known.listed_in, scene.draft.hand.facts["seat"], value is True)
    else:
        _set(scene, known, value)


@action()
def allow(scene: Scene, change: Place) -> None:
    """Takes up one of the changes of rule that would let the open hand win."""
    score, system = outcome(scene).score, scene.table.house.system.id
    if not score or change >= len(score.allowed_by) or scene.past_deal:
        raise RefusedError("gone")
    options = dict(score.allowed_by[change].house_rules)
    for pattern, value in options.pop("values", {}).items():
        set_value(scene, system, pattern, str(value))
    for option, value in options.items():
        set_option(scene, system, option, value)


@action("hand")
def set_source(scene: Scene, source: Typed | None = None) -> None:
    """The `wall`, a `discard`, or the person whose discard it was."""
    _set(scene, _fact(scene, "self_draw"), None if source is None else source == "wall")
    _set(scene, _fact(scene, "discarder"), None if source in ("wall", "discard") else source)


@action("hand")
def count(scene: Scene, fact: Typed, by: Literal[-1, 1]) -> None:
    known = _fact(scene, fact, Kind.COUNT)
    _set(scene, known, max(min(_value(scene, known, 0) + by, known.most), known.least))


@action("hand")
def tick(scene: Scene, fact: Typed, item: Typed, on: bool) -> None:
    known = _fact(scene, fact, Kind.PLAYERS, Kind.PATTERNS)
    facts, all_facts = scene.draft.hand.facts, scene.table.house.system.facts
    has_winner = "seat" in facts and any(facts[one] and all_facts[one].listed_in == fact for one in facts)
    others = [one for one in _value(scene, known, [facts["seat"]] if has_winner else []) if one != item]
    _set(scene, known, sorted([*others, item]) if on else others)


@action("hand")
def place_tile(scene: Scene, fact: Typed, place: Place, code: Code | None = None) -> None:
    known = _fact(scene, fact, Kind.TILES)
    codes = codes_in(_value(scene, known, ""))
    codes[place : place + 1] = [code] if code else []
    _set(scene, known, "".join(codes) or None)


@action("hand")
def no_more_tiles(scene: Scene, fact: Typed) -> None:
    """The tiles given are all that there are, as at a table that turns no indicator for a kong."""
    known = _fact(scene, fact, Kind.TILES)
    if codes := codes_in(_value(scene, known, "")):
        _set(scene, known, "".join(codes) + NO_MORE)


@action("hand")
def note_kong(scene: Scene, fact: Typed, player: Typed, feed: Typed) -> None:
    """`feed` is who discarded into it, `added` or `concealed`."""
    kongs = _value(scene, known := _fact(scene, fact, Kind.KONGS), [])
    if sum(one["player"] == player for one in kongs) >= scene.table.house.setup.sets:
        raise RefusedError("too_many_kongs", field=fact)
    _set(scene, known, [*kongs, kong_entry(player, feed)])


@action("hand")
def drop_kong(scene: Scene, fact: Typed, place: Place) -> None:
    kongs = _value(scene, known := _fact(scene, fact, Kind.KONGS), [])
    _set(scene, known, kongs[:place] + kongs[place + 1 :])


@action("hand")
def set_feed(scene: Scene, code: Face, feed: Typed | None = None) -> None:
    scene.draft.hand.feeds[code] = feed or ""


@action("hand")
def set_total(scene: Scene, text: Typed | None = None) -> None:
    scene.draft.hand.total = text


@action("hand:total")
def type_total(scene: Scene, text: Typed) -> None:
    scene.draft.hand.total = text


@action("hand:loser {person}")
def type_loser(scene: Scene, person: Typed, text: Typed) -> None:
    for fact in scene.table.house.loser_facts:
        scene.draft.hand.facts[fact] = scene.draft.hand.facts.get(fact, {}) | {person: text}


@action("hand")
def score_loser(scene: Scene, person: Typed) -> None:
    """Puts the winner's hand aside, to score a loser's tiles."""
    scene.draft.loser = Loser(person, Hand())


@action("hand")
def use_loser(scene: Scene) -> None:
    """The tiles are kept, and not their score, so that it follows the winds."""
    found, loser = outcome(scene), scene.draft.loser
    if not (loser and found.score and found.is_settled):
        raise RefusedError("unanswered")
    type_loser(scene, loser.person, found.score.hand)
    scene.draft.loser = None


@action("hand")
def go_back(scene: Scene) -> None:
    """Leaves a loser's tiles, a correction or a further winner unused."""
    if scene.draft.loser:
        scene.draft.loser = None
    else:
        scene.state.correction = None


def _fact(scene: Scene, name: str, *kinds: Kind) -> Fact:
    fact = scene.table.house.system.facts.get(name)
    if (
        not fact
        or (kinds and fact.kind not in kinds)
        or (scene.draft.loser and fact.scope not in DEAL_SCOPES)
    ):
        raise RefusedError("gone")
    return fact


def _value(scene: Scene, fact: Fact, otherwise: Any) -> Any:
    return holder_of(fact, scene.draft).get(fact.id, otherwise)


def _set(scene: Scene, fact: Fact, value: Any) -> None:
    scene.table.context({fact.id: value}, *Scope)  # refuses what cannot be read
    draft, are_kongs = scene.draft, fact.kind is Kind.KONGS
    unfed = are_kongs and unfed_kongs(draft, fact)
    holder_of(fact, draft)[fact.id] = value
    # The feeds were for those of the winner's kongs that were not noted.
    if fact.id == "seat" or (are_kongs and unfed != unfed_kongs(draft, fact)):
        draft.hand.feeds = {}
