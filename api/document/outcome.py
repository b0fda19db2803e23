"""Scores the open hand: its total, its payments, and what must still be answered before it is recorded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from hashlib import sha256
from typing import Any, NamedTuple

from sikwu.api.document import tiles
from sikwu.api.document.format import Json, Kong
from sikwu.api.document.game import Seats
from sikwu.api.document.refusal import RefusedError, typed_number
from sikwu.api.document.scene import Scene
from sikwu.scoring import InputError, Payment, Score, Unit, score
from sikwu.scoring.core.context import SEATS, Context
from sikwu.scoring.core.hand import WAITING_SIZE
from sikwu.scoring.game.agreed import agreed_payments, is_forbidden_discard_win, totals
from sikwu.scoring.scorer import understood

# Each rare event, and the pattern that it earns.
_EVENTS = {
    "last_tile": "last_tile",
    "robbing_kong": "robbing_kong",
    "kong_replacement": "kong_replacement",
    "double_kong": "double_kong",
    "heavenly": "heavenly_hand",
    "earthly": "earthly_hand",
    "human": "human_hand",
    "original_call": "original_call",
    "manual_limit": "manual_limit",
    "joker_discarded": "joker_discarded",
}
_ROWS = {"seat": "winner", "self_draw": "source"}  # where the page asks a question under another name


class _Layouts(NamedTuple):
    layouts: Sequence[str]
    winning_tile: None = None


@dataclass
class Outcome:
    score: Score | None = None  # of the tiles, if there are any
    total: int | None = None  # if it is a win
    payments: Sequence[Payment] = ()
    needs: list[str] = field(default_factory=list)
    problems: list[Json] = field(default_factory=list)

    @property
    def is_settled(self) -> bool:
        return self.total is not None and not self.needs and not self.problems

    @property
    def seal(self) -> str:
        """Stands for the amounts, which can change under one revision if the host's rules do."""
        return sha256(repr((self.total, *self.payments)).encode()).hexdigest()[:12]


def outcome(scene: Scene) -> Outcome:
    found = Outcome()
    facts = _losers_facts(scene) if "loser" in scene.hand else _facts(scene, found)
    try:
        if scene.hand["tiles"]:
            _score_tiles(scene, facts, found)
        elif "total" in scene.hand["facts"]:
            _score_agreed(scene, facts, found)
        else:
            found.needs.append("total")
    except RefusedError as refusal:
        found.problems.append(refusal.problem)
    except InputError:  # more face-down kongs, or more work, than scoring takes on
        found.problems.append(RefusedError("too_open").problem)
    if "loser" not in scene.hand:
        found.needs += _needs(scene, facts, found)
    return found


def is_unrecorded(scene: Scene, found: Outcome) -> bool:
    """Whether money may hang on what is open: a win, a hand that an answer may make one, or a correction."""
    may_win = found.score and found.score.patterns and found.score.questions
    return bool(scene.state["aside"] or found.total is not None or may_win)


def offered_events(scene: Scene) -> dict[str, str]:
    """An event has a button, and counts, only while it is listed here."""
    house, facts = scene.house, scene.hand["facts"]
    if not scene.hand["tiles"]:  # the total is given, so an event matters only if it changes who pays
        matters = scene.takes("horses") or house.options.get("robbed_pays_self_draw")
        return {"robbing_kong": "robbing_kong"} if matters else {}
    known = {pattern.id for pattern in house.system.patterns}
    return {
        event: pattern
        for event, pattern in _EVENTS.items()
        if pattern in known
        and house.options.get(pattern) is not False
        and (event != "joker_discarded" or "joker_indicator" in facts)
    }


def allows_liable(scene: Scene) -> bool:
    return scene.house.options.get("settlement") != "differences"


def unfed_kongs(scene: Scene) -> list[str]:
    """The hand's exposed kongs, less as many as were noted for the winner during play."""
    hand, facts = tiles.as_scored(scene.hand, scene.hand["layouts"][0]), scene.hand["facts"]
    exposed = [str(meld.tiles[0]) for meld in hand.melds if meld.is_kong and meld.exposed]
    noted = sum(
        one["player"] == facts.get("winner") and one["feed"] != "concealed" for one in facts.get("kongs", [])
    )
    return exposed[noted:] if scene.takes("kongs") else []


def kongs_text(kongs: Iterable[Kong], seats: Seats) -> str:
    def text(kong: Kong) -> str:
        feed = kong["feed"]
        return (
            f"{seats.wind(kong['player'])} {feed if isinstance(feed, str) else f'claimed {seats.wind(feed)}'}"
        )

    return ";".join(map(text, kongs))


def net_changes(payments: Iterable[Payment], seats: Seats) -> dict[int, Decimal]:
    people: dict[str, int] = dict(zip(SEATS, seats.people, strict=True))
    changes = defaultdict[int, Decimal](Decimal)
    for payment in payments:
        changes[people[payment.payer]] -= payment.amount
        changes[people[payment.payee]] += payment.amount
    return changes


def _round(scene: Scene) -> str | None:
    return scene.seats.round or scene.winners_hand["facts"].get("round")


def _losers_facts(scene: Scene) -> Json:
    return {"seat": scene.seats.wind(scene.hand["loser"]), "round": _round(scene), "winner": False}


def _facts(scene: Scene, found: Outcome) -> Json:
    """The hand's facts as scoring takes them, without those that the rules in force have no use for."""
    given, seats = scene.hand["facts"], scene.seats
    facts: Json = dict.fromkeys(offered_events(scene).keys() & given.get("events", []), True)
    facts |= {"round": _round(scene), "winning_tile": given.get("winning_tile")}
    if "source" in given:
        facts["self_draw"] = given["source"] == "wall"
    liable = given.get("liable") if allows_liable(scene) else None
    if scene.takes("kongs"):
        kongs = _kongs(scene, found)
        facts |= {"kongs": kongs_text(kongs, seats), "horses": "".join(given.get("horses", []))}
        facts["joker_indicator"] = given.get("joker_indicator")
        feeds = {kong["feed"] for kong in kongs if kong["player"] == given.get("winner")}
        if (
            liable is None
            and facts.get("kong_replacement")
            and len(feeds) == 1
            and "feeds" not in found.needs
        ):
            liable = next((feed for feed in feeds if isinstance(feed, int)), None)
    for fact, person in (
        ("seat", given.get("winner")),
        ("discarder", given.get("source")),
        ("liable", liable),
    ):
        if isinstance(person, int):
            facts[fact] = seats.wind(person)
    if liable == "someone":
        facts["liable"] = liable
    if scene.takes("losers") and "winner" in given:
        facts["losers"] = _losers(scene, found)
    return facts


def _kongs(scene: Scene, found: Outcome) -> list[Kong]:
    """Those noted during play, and any more that the winner's tiles show."""
    hand, facts = scene.hand, scene.hand["facts"]
    kongs = [*facts.get("kongs", [])]
    layouts = [tiles.as_scored(hand, layout) for layout in hand["layouts"]]
    shown = [
        [meld.exposed for meld in one.melds if meld.is_kong] + [False] * one.hidden_kongs for one in layouts
    ]
    if any(one != shown[0] for one in shown):
        found.needs.append("melds")
    if "winner" not in facts:
        found.needs += ["winner"] * bool(shown[0])
        return kongs
    winner, feeds = facts["winner"], facts.get("feeds", {})
    noted = [kong["feed"] != "concealed" for kong in kongs if kong["player"] == winner]
    if hand["tiles"] and any(noted.count(exposed) > shown[0].count(exposed) for exposed in (True, False)):
        found.problems.append(RefusedError("kongs_disagree", field="kongs").problem)
    kongs += [{"player": winner, "feed": "concealed"}] * (shown[0].count(False) - noted.count(False))
    for code in unfed_kongs(scene):
        if code in feeds:
            kongs.append({"player": winner, "feed": feeds[code]})
        elif "feeds" not in found.needs:
            found.needs.append("feeds")
    return kongs


def _losers(scene: Scene, found: Outcome) -> dict[str, int]:
    """Each loser's points by seat, once all three are given."""
    facts, points = scene.hand["facts"], {}
    for person, text in facts.get("losers", {}).items():
        try:
            number = typed_number(text, 0, scene.house.options["limit"], f"loser-{person}")
            points[str(scene.seats.wind(int(person)))] = int(number)
        except RefusedError as refusal:
            found.problems.append(refusal.problem)
    return points if len(points) == len(SEATS) - 1 else {}


def _score_tiles(scene: Scene, facts: Json, found: Outcome) -> None:
    hand, house = scene.hand, scene.house
    given: Any = facts | {
        "losers": ";".join(f"{seat}={points}" for seat, points in facts.get("losers", {}).items())
    }
    extra_fan = hand["facts"].get("extra_fan", 0) if house.system.unit is Unit.FAN else 0
    found.score = scored = score(
        _Layouts(tiles.notations(hand)), house_rules=house, extra_fan=extra_fan, **given
    )
    found.needs += [_ROWS.get(question.id, question.id) for question in scored.questions]
    is_losing = scene.takes("losers") and tiles.as_scored(hand, hand["layouts"][0]).size == WAITING_SIZE
    if scored.valid and is_losing == ("loser" in hand):
        found.total, found.payments = scored.total, scored.payments


def _score_agreed(scene: Scene, facts: Json, found: Outcome) -> None:
    house, allowed = scene.house, totals(scene.house)
    total = int(typed_number(scene.hand["facts"]["total"], allowed[0], allowed[-1], "total"))
    known = understood(facts | {"losers": None}, house)
    losers = tuple((SEATS[SEATS.index(seat)], points) for seat, points in facts.get("losers", {}).items())
    context = Context(**known, loser_scores=losers)
    if is_forbidden_discard_win(context, house):
        raise RefusedError("no_discard_wins", field="source")
    if context.robbing_kong and context.self_draw:
        raise RefusedError("robbed_self_draw", field="source")
    found.total, found.payments = total, agreed_payments(total, context, house)


def _needs(scene: Scene, facts: Json, found: Outcome) -> Iterator[str]:
    """What the payments wait for, besides the questions about the total."""
    given, payers = scene.hand["facts"], {payment.payer for payment in found.payments}
    if found.score and found.total is None:
        return
    if "winner" not in given and (scene.in_game or scene.takes("losers")):
        yield "winner"
    if scene.takes("losers"):
        if not facts.get("losers") and "liable" not in facts:
            yield "losers"
    elif "source" not in given and (not found.payments or (scene.in_game and "discarder" in payers)):
        yield "source"
    if scene.in_game and "liable" in payers:
        yield "liable"
