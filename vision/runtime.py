"""The one wrapper round onnxruntime."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sikwu.scoring import InputError
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.cores import CORES
from sikwu.vision.manifest import verified
from sikwu.vision.perceive.asking import Asking, T

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

SHIPPED = Path(__file__).parents[1] / "models" / "weights"


class Network:
    """Takes a batch of uint8 RGB images; scaling them is part of the graph."""

    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        # The two networks and the decoder take turns on the same cores, so idle threads must let go of them.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise InputError("bad_models", f"The model file {path} is missing or damaged.") from error

    def answer(self, images: Pixels, outputs: Sequence[str] = ("output",)) -> list[Floats]:
        answers: list[Floats] = self._session.run(outputs, {"images": images})
        return answers


@dataclass(frozen=True)
class Models:
    finder: Network  # gives batch x (centre x, centre y, width, height, face up, face down) x places
    reader: Network  # gives batch x probabilities of each tile, then of NOT_A_TILE

    def run(self, steps: Asking[T]) -> T:
        try:
            question = next(steps)
            while True:
                network = self.finder if question.network == "finder" else self.reader
                question = steps.send(network.answer(question.images, question.outputs))
        except StopIteration as finished:
            result: T = finished.value
            return result


@cache
def load_models(folder: Path, threads: int | None = None) -> Models:
    """Each photo gets `threads`. These networks are too small to gain from more than four."""
    threads = threads or min(CORES, 4)
    return Models(*(Network(verified(folder, f"{name}.onnx"), threads) for name in ("finder", "reader")))
