"""Times photo to fan beside PyPI's mahjong-detector: python tests/benchmarks/speed.py ../shared/data"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import httpx2
from PIL import Image

from sikwu.scoring import score
from sikwu.vision import read

SIKWU = [sys.executable, "-m", "sikwu.api.cli"]
HAND = "234m55z [777z] [123m] [999m]"


def milliseconds(work, inputs, rounds=5):
    work(inputs[0])
    times = []
    for one in inputs * rounds:
        started = time.perf_counter()
        work(one)
        times.append(time.perf_counter() - started)
    return round(1000 * median(times), 1)


def command(argument):
    subprocess.run([*SIKWU, "score", argument], check=True, capture_output=True)


def main(hands, client):
    from mahjong_detector import detect_tiles  # after sikwu, which turns onnxruntime's telemetry off

    ways = {
        "Python": lambda path: score(read(path)),
        "HTTP": lambda path: client.post("/v1/score", files={"photo": path.read_bytes()}).raise_for_status(),
        "command": command,
        "mahjong-detector": lambda path: detect_tiles(Image.open(path)),
    }
    for name, series in (("12 MP", ("inplay", "glass")), ("640 px", ("lime", "red"))):
        photos = [photo for one in series for photo in sorted(hands.glob(f"{one}-*"))[:4]]
        print(
            name,
            len(photos),
            {way: milliseconds(work, photos, 1 if work is command else 5) for way, work in ways.items()},
        )
    typed = {
        "Python": score,
        "HTTP": lambda hand: client.post("/v1/score-hand", json={"hand": hand}).raise_for_status(),
        "command": command,
    }
    print("typed", {way: milliseconds(work, [HAND], 15) for way, work in typed.items()})


if __name__ == "__main__":
    with subprocess.Popen([*SIKWU, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            main(Path(sys.argv[1]) / "hands", httpx2.Client(base_url=address, trust_env=False))
        finally:
            server.terminate()
