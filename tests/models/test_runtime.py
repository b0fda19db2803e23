import shutil
import subprocess
import sys

import numpy as np
import pytest

from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import Tile
from sikwu.vision import read
from sikwu.vision.files import detect
from sikwu.vision.networks.manifest import CROP_SIDE, SHIPPED
from sikwu.vision.networks.runtime import load_models


def test_the_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10_000_000


def test_serving_has_telemetry_off_and_no_training_library():
    check = """
import os, sys, sikwu.api.http.app
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
assert not {"torch", "ultralytics", "sikwu.models.training"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("reader.onnx", "junk", "reader.onnx"),
        ("model.json", '{"format": 9}', "format 9"),
        ("model.json", "", "lacks"),
    ],
)
def test_a_bad_model_folder_is_refused_by_name(tmp_path, name, content, cause):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        load_models(tmp_path)


def test_a_file_that_is_not_the_recorded_one_is_refused(tmp_path):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    shutil.copyfile(SHIPPED / "finder.onnx", tmp_path / "reader.onnx")
    with pytest.raises(InputError, match=r"reader\.onnx .* not the file"):
        load_models(tmp_path)


@pytest.mark.parametrize("older", ["format_1_models", "format_2_models"])
def test_an_older_folder_still_reads_and_borrows_the_outputs_that_it_lacks(older, request, hands):
    folder = request.getfixturevalue(older)
    assert read(hands / "lime-16.jpg", folder).hand == "22567m123345p [777z]"
    seen = detect((hands / "japan-10.jpg").read_bytes(), load_models(folder))
    assert seen.red[seen.faces.argmax(1) == Tile.S5].max() > 0.5


@pytest.mark.parametrize(("name", "left_in_float"), [("finder", 2), ("reader", 0)])
def test_x86_fuses_every_convolution_but_the_finders_outputs(needs, tmp_path, name, left_in_float):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.qdqisint8allowed", "0")  # as it is on x86
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(tmp_path / "optimised.onnx")
    onnxruntime.InferenceSession(SHIPPED / f"{name}.onnx", options, ["CPUExecutionProvider"])
    kinds = [node.op_type for node in needs("onnx").load(tmp_path / "optimised.onnx").graph.node]
    assert kinds.count("Conv") + kinds.count("FusedConv") == left_in_float


@pytest.mark.parametrize("count", [1, 2, 7])
def test_crops_read_the_same_however_many_threads_share_them(count):
    crops = np.random.default_rng(count).integers(0, 256, (count, CROP_SIDE, CROP_SIDE, 3), np.uint8)
    alone, shared = (
        load_models(SHIPPED, threads).reader.answer(crops, ["red", "output"]) for threads in (1, 3)
    )
    for one, other in zip(alone, shared, strict=True):
        assert other == pytest.approx(one, abs=1e-5)
