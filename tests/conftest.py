import io
import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings
from PIL import Image

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


def unavailable(reason):
    """Skips, except in CI, where nothing may go untested."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        unavailable("needs the photos and scoring cases in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def hands(shared):
    return shared / "data" / "hands"


@pytest.fixture(scope="session")
def train_extra():
    if not find_spec("ultralytics"):
        unavailable("needs the train extra")


@pytest.fixture(scope="session")
def bare_table():
    """A photo with no hand in it."""
    buffer = io.BytesIO()
    Image.new("RGB", (640, 480), "darkgreen").save(buffer, "JPEG")
    return buffer.getvalue()
