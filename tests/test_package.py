import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

# Runs the wheel alone: no editable install to fall back on, and no training library.
RUN = """
import sys
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
sys.modules.update(torch=None, ultralytics=None)
from sikwu.api.cli import main
main()
"""


def test_the_wheel_scores_a_photo_without_torch(hands, tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "runs", "*.egg-info", "*venv"),
    )
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*install, "--target", installed, source], check=True, capture_output=True)

    def sikwu(*arguments):
        command, environment = (
            [sys.executable, "-c", RUN, *arguments],
            os.environ | {"PYTHONPATH": str(installed)},
        )
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert json.loads(sikwu("score", hands / "lime-16.jpg", "--json").stdout)["score"]["total"] == 1
    assert "[train]" in sikwu("train", "data", "--out", "out").stderr
    folders = ("api", "datasets", "models", "scoring", "vision")
    written = {path.relative_to(source) for name in folders for path in (source / name).rglob("*.*")}
    assert all((installed / "sikwu" / path).exists() for path in written)
