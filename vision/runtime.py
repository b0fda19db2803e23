"""The one wrapper round onnxruntime."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES
from sikwu.vision.cores import CORES
from sikwu.vision.manifest import verified

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

SHIPPED = Path(__file__).parents[1] / "models" / "weights"

FINDER_STEP = 16  # the finder's input is a multiple of this each way
CROP_SIDE = 64
CROP_MARGIN = 0.1  # of the box, on each side
NOT_A_TILE = len(TILES)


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

    def __call__(self, images: NDArray[Any]) -> NDArray[np.float32]:
        output: NDArray[np.float32] = self._session.run(["output"], {"images": images})[0]
        return output


@dataclass(frozen=True)
class Models:
    finder: Network  # gives batch x (centre x, centre y, width, height, face up, face down) x places
    reader: Network  # gives batch x probabilities of each tile, then of NOT_A_TILE


@cache
def load_models(folder: Path, threads: int | None = None) -> Models:
    """Each photo gets `threads`. These networks are too small to gain from more than four."""
    threads = threads or min(CORES, 4)
    return Models(*(Network(verified(folder, f"{name}.onnx"), threads) for name in ("finder", "reader")))
