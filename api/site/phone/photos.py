"""Reads photos with networks that must be awaited."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable
from typing import Any

import numpy as np

from sikwu.api.service.viewfinder import look
from sikwu.api.site.phone.taps import Reply, refusal
from sikwu.scoring import InputError
from sikwu.vision.arrays import Floats
from sikwu.vision.image.photo import WORKING_SIDE, Photo
from sikwu.vision.memory import parse_memory
from sikwu.vision.perceive.asking import Asking, Question, T
from sikwu.vision.perceive.recall import Recall, recalled

Answering = Callable[[Question], Awaitable[list[Floats]]]


class Photos:
    """`ask` is the worker's way to a network. It gives a tensor for each output that is named."""

    working_side = WORKING_SIDE

    def __init__(self, ask: Callable[..., Awaitable[Any]]) -> None:
        self._ask = ask
        self._recalling = asyncio.Lock()
        self._memory: str | None = None
        self._recall: Recall | None = None
        self._examples: dict[bytes, list[Floats]] = {}  # the reader's answers, by a hash of the question

    async def look(self, picture: Any, setup: str, memory: str) -> Reply:
        """`picture` is from the worker's decode.js. An empty `memory` is none."""
        pixels = np.asarray(picture.rgb.to_memoryview()).reshape(picture.rows, picture.columns, 3)
        try:
            recall = await self._recalled(memory) if memory else None
            steps = look(Photo(pixels, picture.width, picture.height), json.loads(setup), recall)
            return False, json.dumps(await _run(steps, self._answer))
        except InputError as error:
            return refusal(error)

    async def _recalled(self, memory: str) -> Recall | None:
        """A correction adds one example, and reading all the others again would take seconds."""
        used: dict[bytes, list[Floats]] = {}

        async def answer_once(question: Question) -> list[Floats]:
            key = hashlib.sha256(question.images.tobytes()).digest()
            used[key] = self._examples[key] = self._examples.get(key) or await self._answer(question)
            return [array.copy() for array in used[key]]

        async with self._recalling:
            if memory != self._memory:
                recall = await _run(recalled(parse_memory(memory.encode())), answer_once)
                self._memory, self._recall, self._examples = memory, recall, used
            return self._recall

    async def _answer(self, question: Question) -> list[Floats]:
        tensors = await self._ask(question.network, np.ascontiguousarray(question.images), *question.outputs)
        return [np.asarray(tensor.data.to_memoryview()).reshape(tuple(tensor.dims)) for tensor in tensors]


async def _run(steps: Asking[T], answer: Answering) -> T:
    try:
        question = next(steps)
        while True:
            question = steps.send(await answer(question))
    except StopIteration as finished:
        result: T = finished.value
        return result
