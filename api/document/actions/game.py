"""Actions on the game. One that would move later hands' amounts is refused, until it is `confirmed`."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated

from sikwu.api.document.actions.past_games import shelve_game
from sikwu.api.document.actions.registry import action
from sikwu.api.document.actions.settings import take_rules
from sikwu.api.document.codec import as_json
from sikwu.api.document.deal import (
    is_unrecorded,
    outcome,
    penalties,
    priced_as_agreed,
    reopened,
    row_changes,
    set_by_hand,
    unwon_deal,
)
from sikwu.api.document.format import Draft, Place, Typed
from sikwu.api.document.refusal import Cause, Move, RefusedError, typed_number
from sikwu.api.document.scene import Scene
from sikwu.api.document.standings import with_alias
from sikwu.scoring import InputError
from sikwu.scoring.core.notation import tidy
from sikwu.scoring.game.editing import corrected, recorded
from sikwu.scoring.game.events import (
    LONGEST_NAME,
    MOST_PEOPLE,
    Adjustment,
    Amounts,
    Deal,
    Event,
    Game,
    Person,
    Seating,
    Start,
    Stop,
    summed,
)
from sikwu.scoring.game.replay import State as Table
from sikwu.scoring.game.replay import check_people, replay
from sikwu.scoring.house import in_full
from sikwu.scoring.rulebook.facts import Scope

_MOST_MONEY = 10**12
_NOTHING = Decimal("0.000000")  # its places are those that an amount may have

Texts = Annotated[list[Typed], range(3, MOST_PEOPLE + 1)]


@action()
def start(scene: Scene, names: Texts) -> None:
    """The game before, if any, joins the past games."""
    if scene.state.correction:
        raise RefusedError("correcting")
    house, game = scene.rules.next_house(scene.rules.system), scene.new_id(names)
    if len(names) != len(house.seats):
        raise RefusedError("gone")
    if len(names) == 4 and all(map(tidy, names[:3])) and not tidy(names[3]):
        raise RefusedError("three_players", field="name-3")
    people = _checked([Person(f"{game}-{place}", name) for place, name in enumerate(names)])
    first = Start(id=game, time=scene.now, house=in_full(house), seats=tuple(one.id for one in people))
    shelve_game(scene)
    scene.state.game = Game(game, people, (first,))


@action()
def rename(scene: Scene, names: Texts) -> None:
    if len(names) != len(scene.game.people):
        raise RefusedError("gone")
    people = [Person(one.id, name) for one, name in zip(scene.game.people, names, strict=True)]
    scene.state.game = replace(scene.game, people=_checked(people))


@action()
def merge(scene: Scene, alias: Typed, into: Typed | None = None) -> None:
    """Counts one name as another in the standings or, with no `into`, as itself again."""
    scene.state.aliases = with_alias(scene.state.aliases, alias, into)
    scene.notice = "names.separated" if into is None else "names.merged"


@action()
def end(scene: Scene, drops_hand: bool = False) -> None:
    if is_unrecorded(scene, outcome(scene)):
        if not drops_hand:
            raise RefusedError("unrecorded")
        scene.state.draft, scene.state.correction = Draft(), None
    if scene.is_playing:
        _append(scene, Stop(id="", kind="end"))


@action()
def play_on(scene: Scene, keeps_rules: bool = False) -> None:
    if not keeps_rules:
        take_rules(scene)
    if not scene.is_playing:
        _append(scene, Stop(id="", kind="play_on"))
    if scene.state.draft.system not in ("", scene.live_table.house.system.id):
        scene.notice = "gamesSystem"


@action("entry")
def record(scene: Scene, confirmed: bool = False) -> None:
    if (deal := outcome(scene).deal) is None:
        raise RefusedError("unanswered")
    _end_deal(scene, deal, confirmed)


@action("entry")
def draw(scene: Scene, drops_hand: bool = False, confirmed: bool = False) -> None:
    if not scene.past_deal and not drops_hand and is_unrecorded(scene, outcome(scene)):
        raise RefusedError("unrecorded")
    _end_unwon(scene, unwon_deal(scene, Scope.DEAL, Scope.DRAW), confirmed)


@action("entry")
def false_win(
    scene: Scene, person: Typed, amount: Typed = "", event: Typed | None = None, confirmed: bool = False
) -> None:
    """The offender pays `amount` to each of the others, or what the rules say. It may replace an `event`."""
    if event is not None:
        correct(scene, event)
    penalty = typed_number(amount, _NOTHING, _MOST_MONEY, "penalty") if amount.strip() else None
    if penalty is None and penalties(scene.table.house) is None:
        raise RefusedError("no_penalty", field="penalty")
    _end_unwon(scene, replace(unwon_deal(scene, Scope.DEAL), offender=person, penalty=penalty), confirmed)


@action()
def adjust(
    scene: Scene, amounts: Texts, event: Typed | None = None, win: Place = 0, confirmed: bool = False
) -> None:
    """`amounts` are by person. With `event`, they replace that entry's, and leave as much in the pot."""
    if len(amounts) != len(people := scene.game.people):
        raise RefusedError("gone")
    changes = summed(
        {person.id: typed_number(text.strip() or "0", _NOTHING - _MOST_MONEY, _MOST_MONEY, f"amount-{place}")}
        for place, (person, text) in enumerate(zip(people, amounts, strict=True))
    )
    past = None if event is None else scene.game.events[scene.place_of(event)]
    due = sum(row_changes(past, win).values()) if isinstance(past, Deal) else 0
    if (total := sum(changes.values())) != due:
        raise RefusedError("wrong_sum", total, due, field="amounts")
    if isinstance(past, Deal) and win < max(len(past.wins), 1):
        _replace(scene, past.id, set_by_hand(past, win, changes), confirmed)
    elif isinstance(past, Adjustment):
        _replace(scene, past.id, replace(past, changes=changes), confirmed)
    elif past or not changes:
        raise RefusedError("no_amounts", field="amounts")
    else:
        _append(scene, Adjustment(id="", changes=changes))


@action()
def change_seats(scene: Scene, seated: Texts) -> None:
    """Who now sits where, from East: a person's id, or a newcomer's name."""
    game, seats = scene.game, []
    for wind, person in enumerate(seated):
        if all(one.id != person for one in game.people):
            newcomer = Person(scene.new_id(wind), person)
            game = replace(game, people=_checked([*game.people, newcomer], f"newcomer-{wind}"))
            person = newcomer.id
        seats.append(person)
    if tuple(seats) != scene.tables[-1].seats:
        scene.state.game = game
        _append(scene, Seating(id="", seats=tuple(seats)))


@action("hand")
def correct(scene: Scene, event: Typed, win: Place = 0) -> None:
    """Opens a past hand in place of the live one, which waits. One past its last win adds a winner."""
    deal = scene.game.events[place := scene.place_of(event)]
    if not isinstance(deal, Deal) or win > len(deal.wins):
        raise RefusedError("gone")
    fresh = reopened(deal, win, scene.tables[place - 1])
    scene.state.correction = opened = scene.state.correction or fresh
    if (opened.event, opened.win) != (event, win):
        raise RefusedError("correcting")


@action()
def delete(scene: Scene, event: Typed, win: Place = 0, confirmed: bool = False) -> None:
    past, rest = scene.game.events[scene.place_of(event)], None
    if isinstance(past, Deal) and len(past.wins) > 1:
        wins = past.wins[:win] + past.wins[win + 1 :]
        rest = replace(past, wins=wins, amounts=past.amounts if win else Amounts())
    if scene.draft.event == event:
        scene.state.correction = None
    _replace(scene, event, rest, confirmed)


def _checked(people: list[Person], field: str | None = None) -> tuple[Person, ...]:
    people = [Person(one.id, " ".join(one.name.split())) for one in people]
    if len(people) > MOST_PEOPLE:
        raise RefusedError("too_many_people", MOST_PEOPLE, field=field)
    try:
        check_people(people)
    except InputError as error:
        place = [one.id for one in people].index(error.field or "")
        is_taken = tidy(people[place].name) in [tidy(one.name) for one in people[:place]]
        raise RefusedError(
            "same_name" if is_taken else "name", LONGEST_NAME, field=field or f"name-{place}"
        ) from error
    return tuple(people)


def _append(scene: Scene, event: Event) -> None:
    scene.state.game = recorded(scene.game, replace(event, id=scene.new_id(as_json(event)), time=scene.now))


def _replace(scene: Scene, event: str, new: Event | None, confirmed: bool) -> None:
    correction = corrected(scene.game, scene.place_of(event), new)
    repriced = {one.deal.id for one in correction.repriced}
    after, moves = _deals(correction.game), []
    for number, (old, was) in enumerate(_deals(scene.game).values(), 1):
        deal, table = after.get(old.id, (old, was))
        is_late = table.is_over and not was.is_over
        if old.id in repriced or is_late:
            shown = deal if old.id in repriced else old
            pairs = ((one.total, other.total) for one, other in zip(old.wins, shown.wins, strict=True))
            totals = [(one, other) for one, other in pairs if one and other and one != other]
            cause, dealer = _cause(was, table), table.seats[0]
            moves.append(
                Move(number, old.changes, shown.changes, shown.is_stale, is_late, cause, dealer, totals)
            )
    if moves and not confirmed:
        raise RefusedError("moves", field="moves", moves=tuple(moves))
    scene.state.game = correction.game


def _deals(game: Game) -> dict[str, tuple[Deal, Table]]:
    """By id, each with the table before it."""
    steps = zip(game.events[1:], replay(game), strict=False)
    return {event.id: (event, table) for event, table in steps if isinstance(event, Deal)}


def _cause(was: Table, now: Table) -> Cause | None:
    """Why a later hand is priced again."""
    if was.house is not now.house:
        return "rules"
    if was.seats != now.seats:
        return "seats"
    if was.round != now.round:
        return "round"
    return "counters" if was.carried_facts != now.carried_facts else None


def _end_unwon(scene: Scene, deal: Deal, confirmed: bool) -> None:
    if scene.draft.loser or scene.fellow_wins or not scene.table.position:
        raise RefusedError("other_hand_open")
    _end_deal(scene, priced_as_agreed(deal, scene.past_deal, scene.table), confirmed)


def _end_deal(scene: Scene, deal: Deal, confirmed: bool) -> None:
    if scene.draft.is_overtaken:
        raise RefusedError("overtaken")
    if past := scene.past_deal:
        if replace(deal, id=past.id, time=past.time, corrections=past.corrections) != past:
            _replace(scene, past.id, deal, confirmed)
        scene.state.correction = None
    else:
        _append(scene, deal)
        scene.state.draft = Draft()
