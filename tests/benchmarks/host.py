"""Times a host that keeps games: python tests/benchmarks/host.py [SECONDS [WORKERS]]

The phones are HTTP clients in this process, which do what the page does but draw nothing.
"""

import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import httpx2

import sikwu.api
from sikwu.api.document.saved import opened_scene
from sikwu.api.host.database import Database
from sikwu.api.host.games import Games

GAMES, TABLES, HANDS, SECONDS_A_HAND, PHOTOS_AT_ONCE = 2000, 25, 16, 10, 2
PHOTO = Path(sikwu.api.__file__).with_name("sample.jpg").read_bytes()


class Phone:
    def __init__(self, client):
        self.client, self.document, self.turn, self.entered = client, None, asyncio.Lock(), {}

    async def send(self, do=None, standings=None, **fields):
        async with self.turn:
            action = do and {
                "do": do,
                "revision": self.document["revision"],
                "now": str(time.time()),
                **fields,
            }
            request = {"document": self.document, "action": action, "standings": standings}
            reply = (await self.client.post("host/answer", json=request)).raise_for_status().json()
            assert reply["outcome"] == "done" or reply["view"]["is_overtaken"], reply["problem"]
            self.document, self.game = reply["document"], reply["view"]["game"]
            self.version = reply["hosted"]["version"]
            for entry in self.game["entries"] if self.game else ():
                self.entered.setdefault(entry["event"], time.perf_counter())
            return reply

    async def record(self):
        """Gives the entry's id, and when Record was tapped."""
        await self.send()
        if self.game["is_over"]:
            await self.send("play_on")
        await self.send("set_fact", fact="seat", value=random.choice(self.game["seated"]))
        await self.send("set_source", source="wall")
        await self.send("set_total", text=str(random.randint(3, 8)))
        tapped = time.perf_counter()
        if (await self.send("record"))["view"]["is_overtaken"]:  # the last hand ended the same way
            await self.send("keep_hand")
            tapped = time.perf_counter()
            await self.send("record")
        return self.game["entries"][-1]["event"], tapped

    async def follow(self):
        async with self.client.stream("POST", "host/events", json={"game": self.game["id"]}) as stream:
            async for line in stream.aiter_lines():
                if line.startswith("data:") and json.loads(line[5:])["version"] != self.version:
                    await self.send()


async def started(client, name):
    await (phone := Phone(client)).send()
    await phone.send("start", names=[f"{name} {seat}" for seat in range(4)])
    return phone


async def time_actions(phone):
    times = []
    for _ in range(HANDS):
        _, tapped = await phone.record()
        times.append(time.perf_counter() - tapped)
    return f"{1000 * statistics.median(times):.1f} ms"


async def stored_games(new_client, database):
    first = await started(new_client(), "first")
    print(f"Record, with 1 game stored: {await time_actions(first)}")
    game = opened_scene(first.document["state"], None).game

    def fill(connection):
        for number in range(GAMES):
            people = (replace(one, name=f"player {(number + at) % 60}") for at, one in enumerate(game.people))
            Games(connection).put(replace(game, id=f"game {number}", people=tuple(people)), {}, 0)

    database.transact(fill)
    print(f"Record, with {GAMES:,} stored: {await time_actions(await started(new_client(), 'second'))}")
    for which in ("first time", "again"):
        asked = time.perf_counter()
        count = (await first.send(standings={"listed": 20}))["standings"]["game_count"]
        print(f"Standings of {count:,} games, {which}: {time.perf_counter() - asked:.2f} s")


async def many_tables(new_client, database, seconds):
    tables, recorded, photos = [], [], []
    for number in range(TABLES):
        tables.append(table := [await started(new_client(), f"table {number}")])
        blob = database.transact(lambda connection: Games(connection).tables())[-1].blob
        for _ in range(3):
            table.append(phone := Phone(new_client()))
            await phone.send()
            await phone.send("reopen_game", blob=blob)
        for _ in range(HANDS // 2):
            await table[0].record()
    following = [asyncio.create_task(phone.follow()) for table in tables for phone in table]
    await asyncio.gather(*(phone.send() for table in tables for phone in table))
    end = time.perf_counter() + seconds

    async def play(table):
        while time.perf_counter() + (pause := random.uniform(0, 2 * SECONDS_A_HAND)) < end:
            await asyncio.sleep(pause)
            phone, *others = random.sample(table, 4)
            recorded.append((*await phone.record(), others))

    async def read(client):
        while time.perf_counter() < end:
            photos.append(
                (await client.post("look", files={"photo": PHOTO}, data={"setup": "{}"})).raise_for_status()
            )

    await asyncio.gather(*map(play, tables), *(read(new_client()) for _ in range(PHOTOS_AT_ONCE)))
    await asyncio.sleep(3)
    for task in following:
        task.cancel()
    delays = sorted(phone.entered[entry] - tapped for entry, tapped, others in recorded for phone in others)
    median, high, most = (delays[(len(delays) - 1) * share // 100] for share in (50, 95, 100))
    print(f"{TABLES} tables, with {len(recorded)} hands and {len(photos)} photos in {seconds} s")
    print(f"From Record to another phone: median {median:.2f} s, 95% {high:.2f} s, most {most:.2f} s")


@contextmanager
def server(folder, workers):
    options = ["serve", "--port", "0", "--data", folder, "--workers", str(workers)]
    with subprocess.Popen(
        [sys.executable, "-m", "sikwu.api.cli", *options], stdout=subprocess.PIPE
    ) as process:
        try:
            yield process.stdout.readline().split()[-1].decode()
        finally:
            process.terminate()
            process.communicate()


async def main(seconds=60, workers=1):
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder, server(folder, workers) as address:
        database = Database(Path(folder))
        headers = {"Authorization": f"Bearer {database.key()}"}

        def new_client():
            limits = httpx2.Limits(
                keepalive_expiry=2
            )  # a browser would send again if the server had just closed it
            return httpx2.AsyncClient(
                base_url=f"{address}/page/", headers=headers, timeout=60, trust_env=False, limits=limits
            )

        await stored_games(new_client, database)
        await many_tables(new_client, database, seconds)


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
