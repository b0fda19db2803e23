"""Several phones at one host, with no browser and no server."""

import json
import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from sikwu.api.document.format import Settings, State, blob_id
from sikwu.api.document.saved import opened_scene
from sikwu.api.host import backups, database, games, receipts
from sikwu.api.host.answering import answer
from sikwu.api.host.database import Database
from sikwu.api.host.files import export_to, imported
from sikwu.scoring import InputError
from sikwu.scoring.game.pricing import priced

HAND = "234567m55z999m777z"


@pytest.fixture
def host(tmp_path):
    return Database(tmp_path / "data")


@pytest.fixture
def scan(host, new_page, reading_of):
    """A new phone at the host, or one that has played alone until now."""
    start, clock = datetime.now(UTC), count()

    class Phone(type(new_page())):
        def ask(self, action, **more):
            action = action and {"now": (start + timedelta(microseconds=next(clock))).isoformat(), **action}
            self.request = json.dumps({"document": self.document, "action": action, **more})
            return json.loads(answer(self.request, self.database))

        def look(self):
            self.notice = self.send(None)["hosted"]["notice"]
            return self

        def back_up(self):
            def wanted(connection):
                scene = opened_scene(self.state, None)
                scene.blobs = self.blobs
                backups.back_up(connection, self.document["phone"], scene.state)
                blobs = {blob: self.blobs[blob] for blob in backups.wanted_blobs(connection, scene)}
                return backups.take_blobs(connection, blobs)

            return self.database.transact(wanted)

    def scanned(alone=None, at=host):
        Phone.database = at
        phone = Phone(reading_of, None, alone and alone.document)
        phone.database, phone.blobs = at, (alone.blobs if alone else {}) | phone.blobs
        return phone

    return scanned


@pytest.fixture
def table(scan):
    first = scan().option("flowers", False).do("start", names=[*"ABCD"])
    return first, scan()


def alone(phone, new_page):
    """The same phone, once it has left the host."""
    page = new_page(None, phone.document)
    page.blobs = dict(phone.blobs)
    return page


def dump(host):
    with closing(sqlite3.connect(host.path)) as connection:
        return [*connection.iterdump()]


def totals(phone):
    return [one["total"] for one in phone.look().entries]


def test_any_phone_records_and_each_keeps_its_own_hand_and_language(table):
    one, other = table
    other.do("set_language", language="ja").photo(HAND)
    one.option("stake", 2).do("rename", names=[*"ABCE"])
    assert other.look().view["game"] == one.view["game"]
    assert (other.view["language"], len(other.view["hand"]["tiles"])) == ("ja", 14)
    other.facts(winner=1, source="wall").do("record")
    assert one.look().view["game"] == other.view["game"]
    assert (one.view["language"], one.view["is_open"], len(one.entries)) == (None, False, 1)


@pytest.mark.parametrize("has_heard", [False, True])
def test_two_phones_that_record_one_deal_make_one_entry(table, has_heard):
    one, other = table
    other.photo(HAND).facts(winner=1, source="wall")
    hand = other.state["draft"]["hand"]
    one.win(1, "wall", 5)
    if has_heard:
        other.look()
    for _ in range(2):
        assert other.attempt("record")["problem"]["code"] == "overtaken"
    assert (totals(one), other.state["draft"]["hand"], other.view["is_overtaken"]) == ([5], hand, True)
    assert not other.do("drop_hand").view["is_open"]
    assert other.do("undo").view["is_overtaken"]
    assert len(other.do("keep_hand").do("record").entries) == 2


def test_a_tap_made_before_the_news_was_shown_is_overtaken_too(table):
    one, other = table
    one.do("draw")
    assert other.attempt("draw")["problem"]["code"] == "overtaken"
    one.do("draw")
    missed = other.send(None)["hosted"]["news"]
    draw, photo = {"do": "draw"}, {"do": "photo", **other.seen(HAND)}
    assert other.send(draw | {"revision": other.view["revision"]}, missed=missed)["outcome"] == "refused"
    assert other.send(photo | {"revision": other.view["revision"]}, missed=missed)["view"]["is_overtaken"]
    assert (len(other.entries), other.photo(HAND).view["is_overtaken"]) == (2, False)


@pytest.mark.parametrize("has_tiles", [False, True])
def test_a_win_that_another_phone_has_just_recorded_is_asked_about(table, has_tiles):
    one, other = table
    for phone, winner in ((one, 1), (other, 2 if has_tiles else 1)):
        phone.look().photo(HAND) if has_tiles else phone.look().facts(total="3")
        reply = phone.facts(winner=winner, source=3).attempt("record")
    assert (reply["outcome"], reply["view"]["rival"]) == ("refused", one.entries[0]["event"])
    assert len(other.do("keep_hand").do("record").entries) == 2
    assert len(other.win(winner, 3, 3).entries) == 3  # its own last hand is no rival


def test_an_overtaken_hand_keeps_its_winds_and_can_correct_the_entry(table):
    one, other = table
    total = other.photo("234m55m [222z] [777z] [999m]").facts(winner=1, source=2).total
    one.win(1, 2, total - 1)
    assert (other.look().total, other.dealer) == (total, 1)
    other.do("use_hand").do("record")
    assert (totals(one), other.view["is_open"]) == ([total], False)


@pytest.mark.parametrize("photo", [None, "234567m55z999m77z", "234567m55z999m773z"])
def test_a_hand_in_play_is_not_asked_about(table, photo):
    one, other = table
    hand = (other.photo(photo) if photo else other.do("add_tile", code="1m")).state["draft"]["hand"]
    one.win(1, 2, 3)
    assert (other.look().view["is_overtaken"], other.state["draft"]["hand"]) == (False, hand)


def test_a_photographed_win_is_asked_about_before_it_has_a_winner(table):
    one, other = table
    other.photo(HAND)
    one.win(1, 2, 3)
    assert other.look().view["is_overtaken"]


def test_a_repeat_is_asked_about_however_late_and_however_the_deal_ended(table):
    one, other = table
    later = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    one.win(1, 2, 3)
    other.look().facts(winner=1, source=2, total="3")
    assert other.attempt("record", now=later)["view"]["rival"] == one.entries[-1]["event"]
    for ending, fields in (("false_win", {"person": 0}), ("draw", {})):
        other.do("drop_hand")
        one.look().do(ending, **fields)
        assert other.look().attempt(ending, now=later, **fields)["view"]["rival"] == one.entries[-1]["event"]
    assert len(other.do("keep_hand").do("draw").entries) == 4
    assert len(one.look().do("false_win", person=0).entries) == 5


def test_the_next_game_has_the_tables_rules_whoever_starts_it(scan):
    one = scan().do("set_system", system="mcr").do("start", names=[*"ABCD"])
    other = scan()
    late = scan().option("stake", 2).do("undo")
    rules = one.look().option("stake", 5).in_force
    one.do("draw").do("end")
    assert other.look().in_force == late.look().in_force == rules
    assert other.do("start", names=[*"ABCD"]).in_force == one.look().in_force == rules
    assert other.state["settings"].keys() == {"table"}  # its own rules are as they were
    assert other.do("end").option("stake", 7).in_force == rules | {"stake": 7}
    assert late.look().do("set_system", system="taiwan").in_force["rules"] == "taiwan"


def test_two_phones_cannot_both_save_a_correction_of_one_hand(table):
    one, other = table
    one.win(0, "wall", 3)
    for phone, total in ((one, "4"), (other.look(), "5")):
        phone.do("correct", entry=0).facts(total=total)
    one.do("record")
    assert other.look().refusal("record") == "overtaken"
    assert totals(other) == [4]


def test_the_deals_facts_are_everyones(scan):
    one = scan().do("set_system", system="guangdong").do("start", names=[*"ABCD"])
    other = scan().photo(HAND)
    one.kong(0, "concealed")
    assert other.attempt("note_kong", fact="kongs", player=0, feed="concealed")["outcome"] == "refused"
    other.kong(1, "added")
    assert len(one.look().state["draft"]["facts"]["kongs"]) == 2
    assert one.refusal("undo") == "changed_elsewhere"
    other.do("undo")
    one.look().do("undo").kong(2, "concealed").do("draw")
    assert "facts" not in other.look().state["draft"]
    assert [kong["player"] for kong in other.state["game"]["events"][1]["facts"]["kongs"]] == [one.people[2]]


def test_undo_takes_back_only_ones_own(table):
    one, other = table
    one.win(1, 2, 3)
    assert other.look().view["undo"] is None
    other.do("adjust", amounts=["1", "-1", "", ""]).win(2, 3, 4)
    assert [entry["kind"] for entry in one.look().do("undo").entries] == ["adjustment", "win"]
    assert one.view["is_overtaken"]  # the hand is back, but is not of the deal that is now being played
    assert totals(one.do("redo")) == [3, None, 4]
    assert totals(other.look().do("undo")) == [3, None]
    one.look().win(2, 3, 4)
    assert other.look().refusal("redo") == "changed_elsewhere"
    assert totals(other) == [3, None, 4]


def test_undo_never_moves_the_amounts_of_another_phones_hand(table):
    one, other = table
    one.win(1, 2, 3)
    other.look().photo("234m55m [111z] [777z] [999m]").facts(winner=1, source="wall").do("record")
    assert one.look().refusal("undo") == "changed_elsewhere"


def test_an_action_that_is_sent_twice_counts_once(table, host):
    one, other = table
    one.facts(winner=1, source="wall", total="3")
    first = one.ask({"do": "record", "revision": one.view["revision"]})
    request = one.request
    assert json.loads(answer(request, host)) == first
    assert (
        one.attempt("record")["hosted"]["notice"] == "arrived"
    )  # the player gave up waiting, and tapped again
    assert one.document == first["document"]
    one.do("undo")
    answer(request, host)  # held up until the game was as it had been
    assert totals(other) == []


def test_a_copy_of_a_phones_storage_becomes_another_phone(table, scan):
    one, _ = table
    twin = one.copy()
    one.win(1, "wall", 3)
    assert totals(scan(twin).do("adjust", amounts=["1", "-1", "", ""])) == [3, None]
    assert totals(one) == [3, None]


def test_tables_play_apart_and_phones_follow_their_own_into_the_next_game(table, scan):
    one, other = table
    one.win(0, "wall", 3)
    far = scan().do("start", names=[*"WXYZ"]).win(0, "wall", 5)
    late = scan()
    assert (totals(other), totals(far), late.view["game"]) == ([3], [5], None)
    late.do("reopen_game", blob=late.standings()["games"][0]["game"]["blob"])
    assert totals(late) == [5]
    one.do("end").do("start", names=[*"ABCE"])
    assert other.attempt("start", names=[*"ABCE"])["problem"]["code"] == "overtaken"
    assert (other.people, totals(late)) == (one.people, [5])
    one.do("undo")
    assert (totals(other), other.view["game"]["is_over"], other.standings()["game_count"]) == ([3], True, 2)
    assert one.do("redo").people == other.look().people


def test_a_game_that_its_scorer_has_left_is_no_table_until_another_phone_plays_on(table, scan):
    one, other = table
    one.win(0, "wall", 3).do("start", names=[*"WXYZ"])
    assert scan().people == one.people
    other.look().do("draw")
    assert scan().view["game"] is None


def test_deleting_and_merging_are_for_every_phone_and_can_be_undone(table, scan):
    one, other = table
    one.win(0, "wall", 3)
    [listed] = (far := scan().do("start", names=[*"WXYZ"])).standings()["games"]
    assert far.refusal("delete_game", blob=listed["game"]["blob"]) == "being_played"
    one.do("end")
    far.do("merge", alias="A", into="B")
    assert len(other.standings()["rows"]) == 3
    far.do("undo").do("delete_game", blob=listed["game"]["blob"])
    assert (other.look().view["game"], other.notice) == (None, "deletedElsewhere")
    assert other.standings()["rows"] == []
    far.do("undo")
    assert len(other.standings()["rows"]) == 4


def test_a_phones_own_games_are_offered_once(game, scan):
    for _ in range(15):
        game.win(0, "wall", 3).do("start", names=[*"ABCD"])
    phone = scan(game.win(1, "wall", 4))
    assert phone.back_up() == scan(game).back_up() == []
    other = scan()
    assert (other.view["game"], other.standings()["game_count"]) == (None, 16)  # it was not played tonight
    assert totals(phone.do("draw")) == totals(other) == [4, None]


def test_what_a_phone_played_away_from_the_host_is_never_lost(table, scan, new_page):
    one, other = table
    one = scan(alone(one, new_page).win(0, "wall", 3))
    assert totals(other) == [3]
    away = alone(one, new_page).win(0, "wall", 4)
    other.win(1, "wall", 5)
    one = scan(away)
    assert (totals(one), [entry["total"] for entry in one.past(-1)["entries"]]) == ([3, 5], [3, 4])
    assert [listed["is_copy"] for listed in one.standings()["games"]] == [False, True]
    assert one.attempt("reopen_game", blob=one.view["past"][-1]["blob"])["hosted"]["notice"] == "diverged"
    assert totals(other) == [3, 5]


def test_a_backup_holds_rules_and_crops_and_nothing_else(table, host):
    one, other = table
    crop, picture = "crop" * 500, "photo" * 20_000
    one.blobs |= {blob_id(text): text for text in (crop, picture)}
    one.do("learn", examples=[{"crop": blob_id(text), "tile": "1m"} for text in (crop, picture)])
    assert (one.do("set_language", language="ja").back_up(), other.back_up()) == ([blob_id(picture)], [])
    [(_, backup)] = host.transact(backups.backups).values()
    assert (backup.settings.house, backup.settings.language) == ({"hong-kong": {"flowers": False}}, None)
    assert crop in "".join(dump(host))
    one.do("forget").back_up()
    assert not any(text in "".join(dump(host)) for text in (crop, picture))


def test_a_backup_is_deleted_with_its_own_crops_however_many_there_are(table, host):
    for phone, crops in zip(table, (["own crop", "shared crop"], ["shared crop"]), strict=True):
        phone.blobs |= {blob_id(crop): crop for crop in crops}
        phone.do("learn", examples=[{"crop": blob_id(crop), "tile": "1m"} for crop in crops]).back_up()

    def crowded(connection):
        for stake in range(2, 502):
            backups.back_up(connection, str(stake), State(Settings(house={"hong-kong": {"stake": stake}})))
        backups.delete_backup(connection, table[0].document["phone"])
        return backups.backups(connection)

    kept, stored = host.transact(crowded), "".join(dump(host))
    assert (len(kept), [phone.document["phone"] in kept for phone in table]) == (501, [False, True])
    assert ("own crop" in stored, "shared crop" in stored) == (False, True)


def test_an_export_loads_into_another_host_and_into_a_phone_alone(table, scan, host, tmp_path, new_page):
    one, _ = table
    for _ in range(14):
        one.win(0, "wall", 3).do("end").do("start", names=[*"ABCD"])
    one.blobs[blob_id("crop")] = "crop"
    one.do("learn", examples=[{"crop": blob_id("crop"), "tile": "1m"}]).do("merge", alias="C", into="D")
    one.win(1, 2, 4).back_up()
    path = tmp_path / "all.json"
    assert export_to(path, host) == 15
    assert host.key() not in path.read_text()
    second = Database(tmp_path / "second")
    assert [imported(second, path.read_bytes()).games for _ in range(2)] == [15, 0]
    export_to(again := tmp_path / "again.json", second)
    file = json.loads(path.read_bytes())
    assert json.loads(again.read_bytes()) == file
    moved = scan(at=second)
    assert (totals(moved), moved.standings()) == ([4], one.standings())
    page = new_page()
    page.blobs = file["blobs"]
    assert page.do("load", document=file["document"]).standings() == one.standings()


def test_a_full_disk_says_so_and_changes_nothing(table, host, monkeypatch):
    one, other = table
    monkeypatch.setattr(database, "MOST_BYTES", 4096)  # SQLite then keeps the file at its present size
    with pytest.raises(InputError) as refusal:
        while True:
            before, entries = dump(host), one.entries
            one.do("adjust", amounts=["1", "-1", "", ""])
    assert (refusal.value.code, dump(host), other.look().entries) == ("host_full", before, entries)
    monkeypatch.undo()
    assert len(json.loads(answer(one.request, host))["view"]["game"]["entries"]) == len(entries) + 1


def test_past_a_limit_it_refuses(table, monkeypatch):
    one, other = table
    for module, limit in ((games, "MOST_GAMES"), (receipts, "MOST_RECEIPTS")):
        monkeypatch.setattr(module, limit, 1)
    one.win(0, "wall", 3).do("end")
    other.look()
    with pytest.raises(InputError, match="at most 1 games"):
        other.do("start", names=[*"ABCD"])
    other.do("delete_game", blob=other.standings()["games"][0]["game"]["blob"]).do("start", names=[*"ABCD"])
    monkeypatch.setattr(games, "MOST_GAME_BYTES", 100)
    with pytest.raises(InputError, match="takes at most"):
        other.do("draw")


class KilledError(Exception):
    pass


class Club:
    """Four phones tap at random. Requests and replies are lost, repeated and held up, and the host dies."""

    def __init__(self, phones, host, seed, monkeypatch):
        self.phones, self.host, self.random, self.monkeypatch = phones, host, random.Random(seed), monkeypatch
        self.held, self.authors, self.seen, self.counted = [], {}, Counter(), Counter()
        self.game = phones[0].state["game"]["id"]

    def log(self):
        stored = self.host.transact(lambda connection: games.Games(connection).get(self.game))
        return {one["id"]: one for one in json.loads(stored.text)["game"]["events"]}

    def deliver(self, phone, request):
        """Holds each change of the log to the request that made it."""
        before, (document, action) = self.log(), json.loads(request).values()
        reply = json.loads(answer(request, self.host))
        after = self.log()
        if after != before:
            assert reply["outcome"] == "done"
            assert {one["id"]: one for one in document["state"]["game"]["events"]} == before
            self.counted[request] += 1
            self.seen[action["do"]] += 1
            assert self.counted[request] == 1
        for event in before.keys() ^ after.keys():
            if action["do"] in ("undo", "redo"):
                assert phone in self.authors[event]
            else:
                assert (action["do"] == "delete") == (event in before)
                self.authors.setdefault(event, set()).add(phone)
        if action and action["do"] in ("record", "draw", "adjust") and reply["outcome"] == "done":
            assert self.counted[request] == 1 or document["state"].get("correction")
        self.seen[reply["problem"]["code"] if reply["problem"] else reply["outcome"]] += 1
        return reply

    def die_during(self, request):
        def die(*_):
            raise KilledError

        before = dump(self.host)
        with self.monkeypatch.context() as patch, suppress(KilledError):
            patch.setattr("sikwu.api.host.answering.reply_to", die)  # once all is written, before the commit
            answer(request, self.host)
        self.host = Database(self.host.path.parent)
        assert dump(self.host) == before

    def send(self, phone, action):
        request = json.dumps({"document": phone.document, "action": action})
        while (chance := self.random.random()) < 0.25:
            if chance < 0.1:
                self.deliver(phone, request)  # and the reply is lost
            elif chance < 0.22:
                self.held.append((phone, request))
            else:
                self.die_during(request)
            if self.random.random() < 0.3:
                return  # the player gives up
        reply = self.deliver(phone, request)
        phone.document, phone.view = reply["document"], reply["view"]

    def taps(self, phone):
        pick, people = self.random.choice, phone.people
        entry = {"event": pick(phone.entries)["event"]} if phone.entries else {"event": ""}
        total = ("set_total", {"text": pick("3456")})
        win = [
            ("set_fact", {"fact": "seat", "value": pick(people)}),
            ("set_source", {"source": "wall"}),
            total,
        ]
        return pick(
            [
                *[[*win, ("record", {})], [("undo", {})]] * 2,
                [("draw", {})],
                [("adjust", {"amounts": ["1", "-1", "", ""]})],
                [("note_kong", {"fact": "kongs", "player": pick(people), "feed": "concealed"})],
                [("correct", entry), total, ("record", {"confirmed": True})],
                [("delete", entry | {"confirmed": True})],
                [("undo", {}), ("redo", {})],
                [(pick(["keep_hand", "drop_hand"]), {})],
            ]
        )

    def play(self, turns):
        plans = {phone: [] for phone in self.phones}
        for turn in range(turns):
            phone = self.random.choice(self.phones)
            if self.held and self.random.random() < 0.15:
                self.deliver(*self.held.pop(self.random.randrange(len(self.held))))
            if self.random.random() < 0.6:
                self.send(phone, None)
            name, fields = (plan := plans[phone] or self.taps(phone))[0]
            plans[phone] = plan[1:]
            self.send(phone, {"do": name, "revision": phone.view["revision"], "now": str(turn), **fields})


@pytest.mark.parametrize(("seed", "system"), [(0, "guangdong"), (1, "taiwan")])
def test_random_taps_end_on_one_log_with_nothing_lost_or_doubled(scan, host, seed, system, monkeypatch):
    phones = [scan().do("set_system", system=system).do("start", names=[*"ABCD"])]
    phones[0].document["undo"] = []  # so that it stays at this game
    phones += [scan() for _ in range(3)]
    club = Club(phones, host, seed, monkeypatch)
    club.play(300)
    for phone in phones:
        assert phone.look().state["game"]["events"] == [*club.log().values()]
        assert phone.state.get("draft", {}).get("facts") == phones[0].state.get("draft", {}).get("facts")
    scene = opened_scene(phones[0].state, None)
    for event, table in zip(scene.game.events[1:], scene.tables, strict=False):
        assert event.kind != "deal" or priced(event, table) == event
    assert club.seen.keys() >= {"record", "draw", "undo", "delete", "overtaken", "changed_elsewhere", "stale"}
