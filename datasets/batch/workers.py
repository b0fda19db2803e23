"""Works through photos in several processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self, TypeVar

from sikwu.datasets.annotations import Boxes, Extras, boxes_of
from sikwu.datasets.files import is_disk_full
from sikwu.scoring import InputError
from sikwu.vision import Reading, read
from sikwu.vision.core.cpu import allowed_processes
from sikwu.vision.core.detections import Detections
from sikwu.vision.files import check_memory, decode_and_detect, open_models
from sikwu.vision.image.decode import use_one_thread
from sikwu.vision.image.photo import Photo
from sikwu.vision.networks.detector import Detector
from sikwu.vision.perceive.memory import memory_bytes

Job = TypeVar("Job")
Done = TypeVar("Done")

_AHEAD = 3  # jobs for each worker, so that none idles and few results wait
_WORKER_SETTINGS = {
    # Otherwise glibc hands a photo's memory back to the system, and the next one faults it all in again.
    "MALLOC_MMAP_THRESHOLD_": 2**25,
    "MALLOC_TRIM_THRESHOLD_": 2**26,
    "OPENBLAS_NUM_THREADS": 1,  # or numpy and OpenCV each start one for every core, and they spin
}


@dataclass(frozen=True)
class ModelPaths:
    """The models and the tile memory, as paths that a worker can be sent."""

    models: Path
    memory: Path | None

    def checked(self) -> Self:
        """Opens them now, so that a bad file fails once, and not for each photo."""
        check_memory(self.opened(), self.remembered())
        return self

    def opened(self) -> Detector:
        return open_models(self.models, 1)

    def remembered(self) -> bytes | None:
        return memory_bytes(self.memory) if self.memory else None

    def detect(self, data: bytes, *, square_rows: bool = False) -> tuple[Photo, Detections]:
        """Without `square_rows`, each tile gets its own tight box, as for a label."""
        return decode_and_detect(data, self.opened(), self.remembered(), square_rows=square_rows)

    def boxes(self, image: Path, extras: Extras) -> Boxes:
        return boxes_of(self.detect(image.read_bytes())[1], extras)

    def read(self, image: Path) -> Reading:
        return read(image, self.opened(), memory=self.memory)


def outcomes(
    work: Callable[[Job], Done], jobs: Iterable[Job], workers: int
) -> Iterator[tuple[Job, Done | str]]:
    """Each job with its result, or with the reason why it failed."""
    left = iter(jobs)
    for name, value in _WORKER_SETTINGS.items():
        os.environ.setdefault(name, str(value))
    while suspects := (yield from _until_a_crash(work, left, allowed_processes(workers))):
        for job in suspects:  # each alone, to learn which one crashed
            if (yield from _until_a_crash(work, iter([job]), 1)):
                yield job, "Reading it crashed, or ran out of memory."


def _until_a_crash(
    work: Callable[[Job], Done], jobs: Iterator[Job], workers: int
) -> Generator[tuple[Job, Done | str], None, list[Job]]:
    """Returns the jobs that were under way if a process died."""
    running: dict[Future[Done | str], Job] = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        while True:
            for job in islice(jobs, _AHEAD * workers - len(running)):
                try:
                    running[pool.submit(_tried, work, job)] = job
                except BrokenProcessPool:
                    return [*running.values(), job]
            if not running:
                return []
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if isinstance(future.exception(), BrokenProcessPool):
                    return list(running.values())
                yield running.pop(future), future.result()


def _tried(work: Callable[[Job], Done], job: Job) -> Done | str:
    try:
        return work(job)
    except InputError as error:
        return error.message
    except OSError as error:
        if is_disk_full(error):  # no fault of this photo's, and the rest would fail too
            raise
        return f"{error.strerror}."


def _start_worker() -> None:
    use_one_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
