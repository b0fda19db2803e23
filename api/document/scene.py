"""What follows from a state: the rules in force, the table, and the seats of the hand that is open."""

from dataclasses import dataclass, field
from functools import cached_property

from sikwu.api.document.format import Entry, Game, Hand, Json, State, SystemId
from sikwu.api.document.game import NO_GAME, Replay, Seats
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.rules import Rules, house_of, with_flowers_of
from sikwu.scoring import HouseRules


@dataclass
class Scene:
    """Each value is worked out when first asked for, so read what you need before changing `state`."""

    state: State
    host: HouseRules | None = None
    blobs: dict[str, str] = field(default_factory=dict)  # those that came with the action, or that it made

    @property
    def hand(self) -> Hand:
        return self.state["hand"]

    @property
    def winners_hand(self) -> Hand:
        return self.state["aside"][-1] if "loser" in self.hand else self.hand

    @property
    def game(self) -> Game:
        if self.state["game"] is None:
            raise RefusedError("no_game")
        return self.state["game"]

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.game)

    @cached_property
    def is_playing(self) -> bool:
        return self.state["game"] is not None and not self.replay.is_over

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.state["settings"], self.host, self.game["rules"] if self.is_playing else None)

    @property
    def beside(self) -> int | None:
        """The entry that the open hand corrects, or whose discard it shares."""
        hand = self.winners_hand
        return hand.get("entry", len(self.game["entries"]) - 1 if hand.get("joins") else None)

    @property
    def fellow_wins(self) -> list[Entry]:
        """The other wins on the open hand's discard."""
        places = () if self.beside is None else self.replay.sharing(self.beside)
        return [self.game["entries"][place] for place in places if place != self.winners_hand.get("entry")]

    @cached_property
    def live_seats(self) -> Seats:
        return self.replay.next_seats if self.is_playing else NO_GAME

    @property
    def seats(self) -> Seats:
        return self.live_seats if self.beside is None else self.replay.seats[self.beside]

    @property
    def in_game(self) -> bool:
        return self.seats.round is not None

    @cached_property
    def terms(self) -> tuple[SystemId, Json]:
        """The open hand's system and house rules. A past hand keeps those that it was paid under."""
        if self.beside is None:
            return self.rules.system, self.rules.stated
        entry = self.game["entries"][self.beside]
        system = entry.get("rules", self.game["rules"])
        today = Rules(self.state["settings"], self.host, system).stated
        return system, with_flowers_of(entry.get("house", today), today)

    @cached_property
    def house(self) -> HouseRules:
        return house_of(*self.terms)

    def takes(self, fact: str) -> bool:
        return fact in self.house.system.facts

    @property
    def may_share_discard(self) -> bool:
        """Whether one more player can win on the discard that ended the last hand."""
        winners = self.replay.winners_before(len(self.game["entries"]))
        rules = Rules(self.state["settings"], self.host, self.game["rules"])
        return (
            0 < len(winners) < 3
            and not self.game["ended"]
            and bool(rules.house.options.get("multiple_winners"))
        )
