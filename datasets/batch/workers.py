"""Works through photos in several processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import TypeVar

import cv2

from sikwu.scoring import InputError
from sikwu.vision.cores import allowed_processes

Job = TypeVar("Job")
Done = TypeVar("Done")

_AHEAD = 3  # jobs for each worker, so that none idles and few results wait


def outcomes(
    work: Callable[[Job], Done], jobs: Iterable[Job], workers: int
) -> Iterator[tuple[Job, Done | str]]:
    """Each job with its result, or with the reason why it failed."""
    left = iter(jobs)
    while suspects := (yield from _until_a_crash(work, left, allowed_processes(workers))):
        for job in suspects:  # alone, so that the one to blame is known
            if (yield from _until_a_crash(work, iter([job]), 1)):
                yield job, "Reading it crashed, or ran out of memory."


def _until_a_crash(
    work: Callable[[Job], Done], jobs: Iterator[Job], workers: int
) -> Generator[tuple[Job, Done | str], None, list[Job]]:
    """Returns the jobs that were under way if a process died."""
    running: dict[Future[Done | str], Job] = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _settle_in) as pool:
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
        return f"{error.strerror}."


def _settle_in() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
