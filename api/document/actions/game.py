"""Actions on the game and its entries."""

from decimal import Decimal
from typing import Annotated, Any

from sikwu.api.document.actions.registry import action
from sikwu.api.document.actions.storage import shelve_game
from sikwu.api.document.correcting import kept_amounts, kong_changes, move_discard, penalty_paid, reopened
from sikwu.api.document.format import Entry, Four, Game, Hand, Person, Place, Typed, new_hand
from sikwu.api.document.game import HANDS, Replay, discarder, written
from sikwu.api.document.outcome import is_unrecorded, net_changes, outcome
from sikwu.api.document.refusal import RefusedError, typed_number
from sikwu.api.document.rules import Rules
from sikwu.api.document.scene import Scene
from sikwu.api.document.tidying import close_all, close_hand
from sikwu.scoring import InputError
from sikwu.scoring.core.result import as_number
from sikwu.scoring.game.ledger import LONGEST_NAME, MOST_PEOPLE, MOST_RESULTS, folded_name, paid_to_each

_MOST_MONEY = 10**12
_NOTHING = Decimal("0.000000")  # its places are those that an amount may have

Names = Annotated[list[Typed], range(4, MOST_PEOPLE + 1)]


@action()
def start(scene: Scene, names: Annotated[list[Typed], Four], now: Typed = "") -> None:
    """The game before, if any, joins the past games."""
    game: Game = {
        "started": now,
        "rules": Rules(scene.state["settings"], scene.host, None).system,
        "names": _checked(names),
        "entries": [],
        "ended": False,
        "plays_on": False,
    }
    shelve_game(scene)
    scene.state["game"] = game


@action()
def rename(scene: Scene, names: Names) -> None:
    if len(names) != len(scene.game["names"]):
        raise RefusedError("gone")
    scene.game["names"] = _checked(names)


@action()
def end(scene: Scene, drops_hand: bool = False) -> None:
    _drop_unrecorded(scene, drops_hand)
    scene.game["ended"] = True


@action()
def play_on(scene: Scene) -> None:
    scene.game["ended"], scene.game["plays_on"] = False, scene.replay.ledger.finished


@action("entry")
def record(scene: Scene, shown: Typed | None = None) -> None:
    """`shown` is the view's seal."""
    hand, found = scene.hand, outcome(scene)
    if found.total is None or not found.is_settled or "loser" in hand or not scene.in_game:
        raise RefusedError("unanswered")
    if shown not in (None, found.seal):
        raise RefusedError("amounts_changed")
    entry: Entry = {
        "kind": "win",
        "changes": written(kept_amounts(scene, found) or net_changes(found.payments, scene.seats)),
        "who": hand["facts"]["winner"],
        "total": found.total,
        "facts": hand["facts"],
    }
    if found.score:
        entry["hand"] = found.score.hand
    if hand.get("joins"):
        entry["joins"] = True
    for fellow in scene.fellow_wins:
        if (source := discarder(entry)) is not None and source != discarder(fellow):
            move_discard(fellow, source)
    _end_hand(scene, entry)


@action("entry")
def draw(scene: Scene, drops_hand: bool = False) -> None:
    if not scene.state["aside"] and not drops_hand and is_unrecorded(scene, outcome(scene)):
        raise RefusedError("unrecorded")
    _end_unwon(scene, {"kind": "draw", "changes": []})


@action("entry")
def false_win(scene: Scene, person: Person, amount: Typed, entry: Place | None = None) -> None:
    """The offender pays `amount` to each of the others. With `entry`, it replaces that hand."""
    if entry is not None:
        correct(scene, entry)
    if person not in scene.seats.people:
        raise RefusedError("gone")
    penalty = typed_number(amount, _NOTHING, _MOST_MONEY, "penalty")
    _end_unwon(scene, {"kind": "false_win", "changes": [], "who": person}, penalty)


@action()
def adjust(scene: Scene, amounts: Names, entry: Place | None = None) -> None:
    """`amounts` are by person. With `entry`, they replace that entry's."""
    changes = {
        person: typed_number(text.strip() or "0", _NOTHING - _MOST_MONEY, _MOST_MONEY, f"amount-{person}")
        for person, text in enumerate(amounts)
    }
    if len(amounts) != len(scene.game["names"]):
        raise RefusedError("gone")
    if left := sum(changes.values(), Decimal(0)):
        raise RefusedError("not_zero", as_number(left), field="amounts")
    if entry is not None:
        _entry(scene, entry)["changes"] = written(changes)
        _check_entries(scene, "amounts")
    elif not any(changes.values()):
        raise RefusedError("no_amounts", field="amounts")
    else:
        _append(scene, {"kind": "adjustment", "changes": written(changes)})


@action()
def change_seats(scene: Scene, seated: Annotated[list[Person | Typed], Four]) -> None:
    """Who is now East, South, West and North. Text names a newcomer."""
    names, ledger, people = [*scene.game["names"]], scene.replay.ledger, []
    for wind, person in enumerate(seated):
        if isinstance(person, str):
            names = _checked([*names, person], f"newcomer-{wind}")
        people.append(len(names) - 1 if isinstance(person, str) else person)
    if len(names) > MOST_PEOPLE:
        raise RefusedError("too_many_people", MOST_PEOPLE, field="seats")
    if len({*people} & {*range(len(names))}) < len(seated):
        raise RefusedError("seated_twice", field="seats")
    if people != ledger.seated:
        scene.game["names"] = names
        _append(scene, {"kind": "seats", "changes": [], "chairs": ledger.chairs_for(people)})


@action("hand")
def correct(scene: Scene, entry: Place) -> None:
    """Opens a past hand in place of the live one, which waits."""
    past = _entry(scene, entry)
    if past["kind"] not in HANDS:
        raise RefusedError("gone")
    _open(scene, reopened(past, entry))


@action("hand")
def another_winner(scene: Scene) -> None:
    if not scene.may_share_discard:
        raise RefusedError("gone")
    source: Any = discarder(scene.game["entries"][-1])
    _open(scene, {**new_hand({"source": source}), "joins": True})


@action()
def delete(scene: Scene, entry: Place) -> None:
    entries, gone = scene.game["entries"], _entry(scene, entry)
    close_all(scene.state)
    del entries[entry]
    if not gone.get("joins") and entries[entry:]:
        entries[entry].pop("joins", None)
    _check_entries(scene, "entry")


def _checked(names: list[str], field: str | None = None) -> list[str]:
    names, folded = [" ".join(name.split()) for name in names], set()
    for place, name in enumerate(names):
        try:
            key = folded_name(name)
        except InputError as error:
            raise RefusedError("name", LONGEST_NAME, field=field or f"name-{place}") from error
        if key in folded:
            raise RefusedError("same_name", field=field or f"name-{place}")
        folded.add(key)
    return names


def _entry(scene: Scene, place: int) -> Entry:
    if place >= len(scene.game["entries"]):
        raise RefusedError("gone")
    return scene.game["entries"][place]


def _open(scene: Scene, hand: Hand) -> None:
    close_all(scene.state)
    scene.state["aside"], scene.state["hand"] = [scene.hand], hand


def _drop_unrecorded(scene: Scene, is_meant: bool) -> None:
    if is_unrecorded(scene, outcome(scene)):
        if not is_meant:
            raise RefusedError("unrecorded")
        scene.state["aside"], scene.state["hand"] = [], new_hand()


def _end_unwon(scene: Scene, entry: Entry, penalty: Decimal = _NOTHING) -> None:
    """The kongs that were noted are paid even so."""
    if "loser" in scene.hand or not scene.in_game or ("entry" not in scene.hand and scene.hand.get("joins")):
        raise RefusedError("other_hand_open")
    total = dict(paid_to_each(entry["who"], scene.seats.people, penalty)) if "who" in entry else {}
    if kongs := scene.takes("kongs") and scene.hand["facts"].get("kongs"):
        for person, change in kong_changes(kongs, scene.seats, scene.house).items():
            total[person] = total.get(person, 0) + change
        entry["facts"] = {"kongs": kongs}
    entry["changes"] = written(total)
    if "entry" in scene.hand:
        past = scene.game["entries"][scene.hand["entry"]]
        is_same = all(past.get(part) == entry.get(part) for part in ("kind", "who", "facts"))
        if is_same and ("who" not in past or penalty == penalty_paid(past, scene.seats)):
            entry["changes"] = past["changes"]
    _end_hand(scene, entry)


def _end_hand(scene: Scene, entry: Entry) -> None:
    entry["rules"], entry["house"] = scene.terms
    if "entry" in scene.hand:
        scene.game["entries"][scene.hand["entry"]] = entry
    else:
        _append(scene, entry)
    _check_entries(scene)
    if scene.state["aside"]:
        close_hand(scene.state)
    else:
        scene.state["hand"] = new_hand()


def _append(scene: Scene, entry: Entry) -> None:
    if len(scene.game["entries"]) >= MOST_RESULTS:
        raise RefusedError("game_full", MOST_RESULTS)
    scene.game["entries"].append(entry)


def _check_entries(scene: Scene, field: str | None = None) -> None:
    if fault := Replay(scene.game).fault():
        raise RefusedError(fault, field=field)
