"""Times `sikwu label` beside Ultralytics' own folder prediction. `speed.py` runs it."""

import subprocess
import sys
import time

import psutil


def stock_yolo():
    import sikwu.models.training  # noqa: F401, I001 - keeps Ultralytics offline
    import torch
    from ultralytics import YOLO

    model = YOLO("yolo11n.yaml")
    torch.set_num_threads(psutil.cpu_count())
    return model


def folder_of(photos, count, folder):
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.jpg").symlink_to(photos[number % len(photos)])
    return folder


def label(folder):
    """Seconds for the whole command, and the peak megabytes of all its processes."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "sikwu.api.cli", "label", folder, "--out", f"{folder}-labels"]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(
                peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True)))
            )
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - started, peak // 10**6


def peer_rate(folder):
    """Its start-up is left out, and ours is not."""
    import torch

    model, options = stock_yolo(), {"save_txt": True, "project": f"{folder}-peer", "verbose": False}
    model.predict(folder / "0.jpg", **options)
    torch.set_num_threads(psutil.cpu_count())
    started = time.perf_counter()
    return sum(1 for _ in model.predict(folder, stream=True, **options)) / (time.perf_counter() - started)


def report(data, scratch):
    large = [path for one in ("inplay", "glass") for path in sorted((data / "hands").glob(f"{one}-*"))[:4]]
    small = sorted((data / "boxes" / "images" / "val").iterdir())
    for name, photos, count in (("12 MP", large, 500), ("640 px", small, 500), ("640 px", small, 5000)):
        seconds, peak = label(folder_of(photos, count, scratch / f"{name}-{count}"))
        theirs = peer_rate(folder_of(photos, 32, scratch / f"{name}-{count}-few"))
        rate = count / seconds
        print(
            f"{count} at {name}: {rate:.1f}/s against {theirs:.1f}/s ({rate / theirs:.1f}x), peak {peak} MB"
        )
