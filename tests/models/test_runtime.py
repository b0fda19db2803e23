import shutil
import subprocess
import sys

import pytest

from sikwu.scoring import InputError
from sikwu.vision.runtime import SHIPPED, load_models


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
