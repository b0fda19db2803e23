"""A control for each fact that can be given, made from the system's declarations."""

from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from sikwu.api.document import tiles
from sikwu.api.document.deal import Outcome, is_gathered, penalties, score_loser
from sikwu.api.document.facts import (
    context_of,
    holder_of,
    is_listed,
    is_the_tables,
    is_tiles,
    offered_facts,
    unfed_kongs,
)
from sikwu.api.document.format import FACE_DOWN, Names
from sikwu.api.document.refusal import FIELDS
from sikwu.api.document.scene import Scene
from sikwu.scoring import HouseRules, InputError, Reason, Unit
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.seats import SEATS, Wind
from sikwu.scoring.core.tiles import TILES
from sikwu.scoring.rulebook.facts import NOBODY, ROBBING_KONG, SOMEONE, Fact, Kind, Scope

_MOST_BUTTONS, _FIRST_TOTALS = 21, 14

Part = Literal["questions", "total", "losers", "deal", "draw", "more", "table"]


@dataclass
class Seat:
    person: str
    place: int  # among the game's people
    wind: Wind
    name: str | None


@dataclass
class Offer:
    """An answer. One with no `name` is a person, a wind, a tile, a number, or yes or no."""

    value: Any
    name: Names | None = None
    total: int | None = None  # the lowest that it gives, where that is in question


@dataclass
class Feed:
    code: str
    feed: str | None
    is_known: bool  # which kong it is; not so, if another of the winner's was noted


@dataclass
class Control:
    fact: str
    kind: Kind
    part: Part
    name: Names
    question: Names | None
    value: Any
    is_asked: bool
    offers: list[Offer]
    least: int
    most: int
    may_be_none: bool  # "none" is an answer, and not the same as no answer
    seen: list[str] = field(default_factory=list)  # tiles that the photo suggests
    feeds: list[Feed] = field(default_factory=list)


@dataclass
class Form:
    system: str
    system_name: Names
    in_game: bool
    players: list[Seat]
    number: int
    event: str | None  # the recorded deal that it changes
    win: int
    joins: bool  # it adds a winner to that deal
    fellow_winners: list[str]
    loser: str | None
    winner: str | None
    source: str | None  # `wall`, `discard` or a person
    names_discarder: bool
    answers: dict[str, dict[str, int]]  # the lowest total for each winner, and for each source
    total: str | None
    totals: list[int]
    types_total: bool
    controls: list[Control]
    faces: list[str]  # on the keypad
    claims_chows: bool
    joker: str | None
    asks_hidden_kong: bool
    asks_claims: bool  # the hand lay in one row, and it matters whether any set was claimed
    any_claimed: list[Offer]  # yes and no, where that alone settles the melds
    is_claimed: bool  # the player said yes
    penalties: list[Decimal] | None  # that the rules give for a false win, unless they leave it open


def form_view(scene: Scene, found: Outcome, joker: str | None) -> Form:
    draft, table, past = scene.draft, scene.table, scene.past_deal
    house, facts, totals = table.house, draft.hand.facts, table.house.setup.totals
    names = _names(scene)
    answers = {
        question.id: {
            _as_given(one.value, house.system.facts[question.id], scene): one.total
            for one in question.answers
        }
        for question in (found.score.questions if found.score else ())
    }
    drawn = {
        "wall" if is_drawn else "discard": total for is_drawn, total in answers.get("self_draw", {}).items()
    }
    faces = [str(tile) for tile in TILES if tile in house.setup.faces]
    red = [f"0{code[1]}" for code in faces if code in tiles.FIVES and house.setup.red_fives]
    offered = [fact for fact in offered_facts(draft, table) if fact.id not in FIELDS]
    offered = [fact for fact in offered if not draft.loser or fact.scope is Scope.GAME]
    # What only some totals need, such as fu, is shown once it is asked.
    offered = [one for one in offered if one.scope is not Scope.AGREED or one.id in {*found.needs, *facts}]
    is_few = len(totals) <= _MOST_BUTTONS
    return Form(
        house.system.id,
        house.system.name.translations,
        in_game=bool(table.position),
        players=[
            Seat(one, place, table.seat_of(one), names[one])
            for place, one in enumerate(names)
            if one in table.seats
        ],
        number=table.position.hands + 1 if table.position else 0,
        event=draft.event,
        win=draft.win,
        joins=bool(past and 0 < len(past.wins) == draft.win),
        fellow_winners=[win.winner for win in scene.fellow_wins if win.winner],
        loser=draft.loser.person if draft.loser else None,
        winner=facts.get("seat"),
        source=facts.get("discarder") or {True: "wall", False: "discard", None: None}[facts.get("self_draw")],
        names_discarder=bool(
            table.position
            or "discarder" in {*answers, *facts}
            or ("source" in found.needs and "self_draw" in facts)
        ),
        answers={"winner": answers.get("seat", {}), "source": drawn | answers.get("discarder", {})},
        total=draft.hand.total,
        totals=[*totals] if is_few else [] if house.system.unit is Unit.POINTS else [*totals[:_FIRST_TOTALS]],
        types_total=not is_few,
        controls=[_control(fact, scene, found, answers.get(fact.id, {})) for fact in offered],
        faces=faces + red,
        claims_chows=house.setup.claims_chows,
        joker=joker,
        asks_hidden_kong="melds" in found.needs and any(one.code == FACE_DOWN for one in scene.hand.tiles),
        asks_claims="melds" in found.needs and is_gathered(scene.hand),
        any_claimed=[
            Offer(one.value, total=one.total)
            for question in (found.score.questions if found.score and not draft.loser else ())
            if question.yes_no
            for one in question.yes_no.answers
        ],
        is_claimed=bool(facts.get("claimed")),
        penalties=None if (amounts := penalties(house)) is None else sorted(amounts),
    )


def _names(scene: Scene) -> dict[str, str | None]:
    """Everyone keeps their place in each row of names, wherever they sit."""
    return (
        {one.id: one.name for one in scene.game.people}
        if scene.table.position
        else dict.fromkeys(scene.table.seats)
    )


def _as_given(answer: Any, fact: Fact, scene: Scene) -> Any:
    """A question's answers name players by seat."""
    return scene.table.person_at(answer) if fact.kind is Kind.PLAYER and answer in SEATS else answer


def _name(fact: Fact, house: HouseRules) -> Text:
    """An event goes by the name of the pattern that it earns, which is the system's own."""
    is_event = fact.kind is Kind.SWITCH and not fact.applies and fact.pattern in house.patterns
    return house.patterns[fact.pattern].names if is_event else fact.name


def _control(fact: Fact, scene: Scene, found: Outcome, totals: dict[Any, int]) -> Control:
    draft, house, is_asked = scene.draft, scene.table.house, fact.id in found.needs
    value = holder_of(fact, draft).get(fact.id, house.default_facts[fact.id] if fact.question else None)
    if (listed := is_listed(fact, draft)) is not None:
        value = listed
    if included := draft.facts.get(fact.includes):
        value = sorted({*(value or ()), *included})
    offers = [Offer(one, name, totals.get(one)) for one, name in _answers(fact, scene, value, totals).items()]
    question = fact.question.translations if fact.question else None
    part = _part(fact, scene, found, value)
    control = Control(
        fact.id,
        fact.kind,
        part,
        _name(fact, house).translations,
        question,
        value,
        is_asked,
        offers,
        fact.least,
        fact.most,
        fact.default is None,
    )
    if fact.kind is Kind.TILES:
        control.value = None if value is None else tiles.codes_in(value)
        of_deal = (
            one for one in house.system.facts.values() if one.kind is Kind.TILES and one.scope is Scope.DEAL
        )
        if house.setup.indicators and draft.hand.photo and not value and fact is next(of_deal, None):
            control.seen = draft.hand.photo.indicators[: fact.most]
    if fact.kind is Kind.KONGS:
        faces, hand = unfed_kongs(draft, fact), tiles.as_scored(draft.hand, draft.hand.layouts[0])
        is_known = len(faces) == sum(meld.is_kong and meld.exposed for meld in hand.melds)
        control.feeds = [Feed(face, draft.hand.feeds.get(face), is_known) for face in faces]
    if fact.kind is Kind.SCORES:
        held = value or {}
        for offer in (one for one in offers if is_tiles(held.get(one.value, ""))):
            with suppress(InputError):  # scoring the win reports it
                offer.total = score_loser(offer.value, (held[offer.value],), draft, scene.table).total
    return control


def _part(fact: Fact, scene: Scene, found: Outcome, value: Any) -> Part:
    """A question stays where it was asked once it is answered, unless a photo may answer it."""
    by_scope: dict[Scope, Part] = {Scope.DEAL: "deal", Scope.DRAW: "draw", Scope.AGREED: "total"}
    if fact.scope in by_scope or fact.kind is Kind.SCORES:
        return by_scope.get(fact.scope, "losers")
    if fact.id in found.needs or (fact.pays and fact.kind is Kind.TILES):
        return "questions"
    if _is_likely(fact, scene, found):
        return "questions"
    if is_the_tables(fact, scene.table):
        return "table"
    if fact.question and value is not None and fact.id != "winning_tile":
        return "questions"
    return "more"


def _is_likely(fact: Fact, scene: Scene, found: Outcome) -> bool:
    """An event counts only if it is given, so one that this win makes likely must not be out of sight."""
    if fact.often_with:
        return bool(getattr(context_of(scene.draft, scene.table), fact.often_with))
    return fact.id == ROBBING_KONG.id and bool(
        found.score and found.score.reason is Reason.DISCARD_WIN_NOT_ALLOWED
    )


def _answers(fact: Fact, scene: Scene, value: Any, asked: dict[Any, int]) -> dict[Any, Names | None]:
    table, hand = scene.table, scene.draft.hand
    named: dict[Any, Names | None] = {choice: name.translations for choice, name in fact.choices}
    winner = hand.facts.get("seat") if fact.scope is Scope.HAND else None
    people = [person for person in _names(scene) if person in table.seats and person != winner]
    if fact.kind is Kind.PLAYER:
        # A game needs to know who. Otherwise, seats mean something only beside the winner's.
        unwanted = (SOMEONE if table.position else None, None if fact.question or value else NOBODY)
        are_seated = table.position or winner or fact.scope is not Scope.HAND or SOMEONE not in named
        return dict.fromkeys(people if are_seated else ()) | {
            one: named[one] for one in named if one not in unwanted
        }
    if fact.kind is Kind.TILE and fact.scope is Scope.HAND and fact.answers:
        return dict.fromkeys(asked or tiles.held_codes(hand))
    if fact.kind is Kind.PATTERNS:
        return {name: (name,) * 4 for name in table.house.options["own_patterns"]}
    by_kind: dict[Kind, Any] = {
        Kind.SWITCH: (True, False) if fact.question else (),
        Kind.WIND: SEATS,
        Kind.COUNT: range(fact.least, fact.most + 1)
        if fact.question and fact.most - fact.least < _MOST_BUTTONS
        else (),
        Kind.PLAYERS: people,
        Kind.SCORES: people if winner else (),
    }
    return dict.fromkeys(by_kind.get(fact.kind, ())) | named
