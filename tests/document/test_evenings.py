"""Random evenings, in each system. Actions come from what the view offers, with some that it does not."""

from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from sikwu.api.document.actions import ACTIONS
from sikwu.api.document.format import new_hand
from sikwu.scoring import Result, house_rules, score, table

WINDS = ["east", "south", "west", "north"]
CODES = ["1m", "2m", "3m", "9m", "5p", "8s", "1z", "5z", "7z", "1f"]
PHOTOS = [
    ("234567m55z999m777z",),
    ("234567m55z999m [777z]", ("face", [0], ["8m"]), ("cut_off", [], [])),
    ("234m55z999m777z 123m", ("melds", range(5, 11), ["123234m55z777z [999m]", "123234999m55z [777z]"])),
    ("222m55z111z [9999m] (7777z)",),
    ("222m55z111z [9999m] (xxxx)",),
    ("111222333p55z777z", ("membership", [11, 12, 13], ["111222333p55z", "111222333p55z [777z]"])),
    ("147m258p369s1277z",),
    ("234567m5z999m777z",),
    ("", ("no_hand", [], [])),
]
TEXTS = ["0", "3", "8", "40", "2.5", "", "x"]


def offered(page, random):
    """Each action, with fields that are likely to make sense."""
    view, pick = page.view, random.choice
    form, hand, rules, game = view["form"], view["hand"], view["rules"], view["game"] or {}
    person, system = pick(form["players"])["person"], pick([rules["system"]] * 3 + ["classical"])
    tile, entry = (
        pick(hand["tiles"] or [{"id": 0, "sets": []}]),
        random.randrange(len(game.get("entries", ())) or 1),
    )
    sets = [
        {"tiles": one["tiles"], "kind": kind}
        for one in hand["groups"] + hand["unclear"]
        for kind in one["kinds"]
    ]
    declared = pick(sets + tile["sets"] or [{"tiles": [0, 1, 2], "kind": "exposed"}])
    option, people = pick(rules["options"]), len(game.get("players", "ABCD"))
    values = TEXTS if option["is_number"] else [one["value"] for one in option["choices"]] or [True, False]
    fact, value = pick(
        [
            ("winner", person),
            ("source", person),
            ("source", "wall"),
            ("source", "discard"),
            ("liable", person),
            ("liable", "someone"),
            ("round", "south"),
            ("winning_tile", "5z"),
            ("joker_indicator", "1m"),
            ("winner", None),
        ]
    )
    past, seated = pick(view["past"] or [None]), random.sample(range(people), 4)
    actions = {
        "new_hand": {},
        "photo": page.seen(*pick(PHOTOS)),
        "add_tile": {
            "code": pick(CODES),
            "shape": pick(["tile", "tile", "chow", "pung", "kong", "concealed_kong"]),
        },
        "set_tile": {"tile": tile["id"], "code": pick(CODES)},
        "remove_tile": {"tile": tile["id"]},
        "take_back": {},
        "declare": {"ids": declared["tiles"], "kind": declared["kind"]},
        "add_seen": {"place": random.randrange(15)},
        "settle": {"doubts": [random.randrange(2)], "instead": pick([None, 0, 1])},
        "set_fact": {"fact": fact, "value": value},
        "type_total": {"text": pick(TEXTS)},
        "type_loser": {"person": person, "text": pick(TEXTS)},
        "set_event": {"event": pick(form["events"] or [{"id": "human"}])["id"], "on": random.random() < 0.7},
        "add_fan": {"fan": pick([1, -1])},
        "set_horse": {"place": random.randrange(2), "code": pick(["1m", "2p", None])},
        "set_feed": {"code": "9m", "feed": pick([person, "added", None])},
        "note_kong": {"kong": {"player": person, "feed": pick([0, 1, "added", "concealed"])}},
        "drop_kong": {"place": 0},
        "score_loser": {"person": person},
        "use_loser": {},
        "go_back": {},
        "start": {"names": [*"ABCD"]},
        "rename": {"names": [f"{pick('PQ')}{one}" for one in range(people)]},
        "end": {"drops_hand": random.random() < 0.7},
        "play_on": {},
        "record": {},
        "draw": {"drops_hand": random.random() < 0.7},
        "false_win": {"person": person, "amount": pick(TEXTS)},
        "adjust": {"amounts": ["1.5", "-1.5"] + [""] * (people - 2), "entry": pick([None, entry])},
        "change_seats": {"seated": pick([seated, [f"New {people}", *seated[1:]]])},
        "correct": {"entry": entry},
        "another_winner": {},
        "delete": {"entry": entry},
        "set_language": {"language": pick([None, "zh-Hant"])},
        "set_system": {"system": pick(rules["systems"])["id"]},
        "follow_host": {"follows": random.random() < 0.5},
        "set_option": {"system": system, "option": option["id"], "value": pick(values)},
        "set_value": {
            "system": system,
            "pattern": pick(rules["values"])["id"],
            "text": pick([*TEXTS, "limit"]),
        },
        "set_amount": {"system": system, "fan": 5, "text": pick(TEXTS)},
        "reset_rules": {"system": system, "part": pick([None, "stakes", "house"])},
        "learn": {"examples": [{"crop": f"blob-{random.randrange(9):016}", "tile": "1f"}]},
        "forget": {},
        "reopen_game": past and {"blob": past["blob"]},
        "delete_game": past and {"blob": past["blob"]},
        "load": {"document": page.document},
        "migrate": {"settings": '{"format": 1, "house": {}}'},
    }
    assert actions.keys() == ACTIONS.keys()
    return [(name, fields) for name, fields in actions.items() if fields is not None]


def answers(page, random):
    """An answer to the first thing that the hand still needs."""
    form, need = page.view["form"], page.needs[0]
    people = [one["person"] for one in form["players"] if one["person"] != form["facts"].get("winner")]
    person, system = random.choice(people), form["system"]
    values = {
        "winner": person,
        "liable": person,
        "round": "east",
        "winning_tile": random.choice(form["held"] or [None]),
    }
    values |= {"source": "wall" if system == "guangdong" else random.choice([person, "wall"])}
    values |= {"total": str(random.choice(form["totals"] or [30]))}
    if need in values:
        return [("set_fact", {"fact": need, "value": values[need]})]
    if need == "losers":
        return [("type_loser", {"person": one, "text": str(random.randrange(50))}) for one in people]
    if need == "feeds":
        return [("set_feed", {"code": code, "feed": person}) for code in form["unfed_kongs"]]
    if need == "flowers":
        return [("set_option", {"system": system, "option": "flowers", "value": False})]
    return [
        ("declare", {"ids": one["tiles"], "kind": one["kinds"][-1]}) for one in page.view["hand"]["unclear"]
    ]


def written(view):
    """The hand as a player would type it from the screen."""
    codes = {tile["id"]: tile["code"] for tile in view["hand"]["tiles"]}
    brackets = {"exposed": "[{}]", "concealed_kong": "({})"}
    groups = view["hand"]["groups"]
    return " ".join(
        brackets.get(one["kind"], "{}").format("".join(map(codes.get, one["tiles"]))) for one in groups
    )


class Evening(RuleBasedStateMachine):
    def __init__(self, page, system, done):
        super().__init__()
        self.page, self.done, self.states = page, done, []
        page.do("set_system", system=system).do("start", names=[*"ABCD"])
        page.attempt("set_option", system=system, option="multiple_winners", value=True)

    def act(self, name, fields):
        page = self.page
        before, shown = page.document, page.view
        self.states.append(before["state"])
        reply = page.attempt(name, **fields)
        if page.document == before:
            return
        assert (reply["outcome"], page.view["revision"]) == ("done", shown["revision"] + 1)
        self.done[name] += 1
        again = page.ask({"do": name, "revision": shown["revision"], **fields})
        assert (again["outcome"], again["document"]) == ("stale", page.document)
        if name not in ("undo", "redo", "migrate"):
            self.check_undo(name, before)
            self.check_facts(name, before["state"])
        if name == "record":
            self.check_amounts(shown)

    def check_undo(self, name, before):
        page, after = self.page, self.page.document
        page.do("undo")
        assert page.state in (self.states if name.startswith("type_") else [before["state"]])
        page.do("redo")
        assert (page.state, page.document["undo"]) == (after["state"], after["undo"])

    def check_facts(self, name, before):
        hand, old = self.page.state["hand"], before["hand"]
        if name in ("record", "draw", "false_win") and not before["aside"]:
            assert hand == new_hand()
        had, has = (Counter(tile["code"] for tile in one["tiles"]) for one in (old, hand))
        if name in ("new_hand", "photo"):
            assert "entry" not in hand
        if (
            had
            and "entry" not in old
            and (name == "new_hand" or (name == "photo" and (had - has).total() > 2))
        ):
            assert hand["facts"].keys() <= ({"source"} if hand.get("joins") else set())

    def check_amounts(self, shown):
        entry = self.page.view["game"]["entries"][
            -1 if shown["form"]["entry"] is None else shown["form"]["entry"]
        ]
        paid = {one["who"]: one["amount"] for one in shown["result"]["changes"] if one["amount"]}
        assert {person: amount for person, amount in enumerate(entry["changes"]) if amount} == paid
        assert entry["total"] == shown["result"]["total"]
        self.done["with tiles" if entry["hand"] else "without tiles"] += 1

    @rule(random=st.randoms(use_true_random=True))
    def anything(self, random):
        for _ in range(4):
            self.act(*random.choice(offered(self.page, random)))

    @rule(random=st.randoms(use_true_random=True), has_tiles=st.booleans())
    def play_a_hand(self, random, has_tiles):
        if has_tiles:
            self.act("photo", self.page.seen(*random.choice(PHOTOS[:4])))
        for _ in range(6):
            for action in answers(self.page, random) if self.page.needs else ():
                self.act(*action)
        self.act(random.choice(["record"] * 5 + ["draw", "use_loser"]), {})
        if random.random() < 0.3:
            self.act("another_winner", {})

    @rule(random=st.randoms(use_true_random=True))
    def revisit_a_hand(self, random):
        """Saved unchanged, a hand that is still worth the same keeps its amounts."""
        if not (entries := (self.page.view["game"] or {}).get("entries")):
            return
        self.act("correct", {"entry": (place := random.randrange(len(entries)))})
        if self.page.view["form"]["entry"] == place and self.page.total == entries[place].get("total"):
            self.act("record", {})
            assert self.page.view["game"]["entries"][place]["changes"] == entries[place]["changes"]
        self.act("delete", {"entry": place})
        if random.random() < 0.7:
            self.act("undo", {})

    @rule(way=st.sampled_from(["undo", "redo"]))
    def go_back_or_on(self, way):
        self.act(way, {})
        assert self.page.state in self.states or len(self.page.document["undo"]) < 4

    @invariant()
    def the_table_follows_from_the_entries(self):
        game, shown = self.page.state["game"], self.page.view["game"]
        if not game:
            return
        names, results = game["names"], []
        for entry, row in zip(game["entries"], shown["entries"], strict=True):
            if entry["kind"] == "seats":
                results.append(Result(seats=tuple(names[person] for person in row["seated"])))
            elif entry["kind"] != "adjustment":
                winner = names[entry["who"]] if entry["kind"] == "win" else None
                results.append(Result(winner, same_discard=entry.get("joins", False)))
        played = table(names[:4], results, house_rules={"multiple_winners": True})
        assert (played.dealer, played.round, played.streak) == (
            names[shown["seated"][0]],
            shown["round"],
            shown["streak"],
        )
        balances = [
            sum(Decimal(entry["changes"][person]) for entry in game["entries"] if entry["changes"][person:])
            for person in range(len(names))
        ]
        assert sum(balances) == 0
        assert [*map(float, balances)] == self.page.balances

    @invariant()
    def the_view_is_a_fresh_scoring(self):
        view = self.page.view
        assert self.page.ask(None)["view"] == view
        form, result, given = view["form"], view["result"], view["form"]["facts"]
        if (
            not result["is_settled"]
            or not view["hand"]["tiles"]
            or view["hand"]["unclear"]
            or not form["in_game"]
        ):
            return
        winds, game = {one["person"]: one["wind"] for one in form["players"]}, view["game"]
        beside = form["entry"] if form["entry"] is not None else -1 if form["joins"] else None
        facts = {one["id"]: True for one in form["events"] if one["id"] in given.get("events", ())}
        facts |= {
            "seat": winds[given.get("winner", form["loser"])],
            "round": (game if beside is None else game["entries"][beside])["round"],
            "self_draw": given["source"] == "wall" if "source" in given else None,
            "winning_tile": given.get("winning_tile"),
            "joker_indicator": given.get("joker_indicator") if form["joker"] else None,
            "extra_fan": given.get("extra_fan", 0) * form["allows_extra_fan"],
        }
        assert (
            score(written(view), house_rules=view["setup"]["house_rules"], **facts).total == result["total"]
        )
        self.done["rescored"] += 1


@pytest.mark.parametrize(
    ("system", "host"), [("hong-kong", None), ("guangdong", {"min_fan": 1}), ("classical", None)]
)
def test_random_evenings(new_page, system, host):
    done = Counter()
    steps = settings(max_examples=8, stateful_step_count=25, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(
        lambda: Evening(new_page(host and house_rules(host)), system, done), settings=steps
    )
    wanted = ("with tiles", "without tiles", "rescored", "undo", "correct", "delete")
    assert [what for what in wanted if not done[what]] == []
