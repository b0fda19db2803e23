"""Training and export. Needs the `train` extra; serving never imports it."""

import atexit
import os
import shutil
import tempfile
from importlib import import_module

from PIL import Image

# Ultralytics reads these as it is imported. They stop its look-ups, analytics and installs, and keep it out
# of the user's own settings file.
_settings = tempfile.mkdtemp(prefix="sikwu-")
atexit.register(shutil.rmtree, _settings, ignore_errors=True)
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=_settings)

# Ultralytics wraps Pillow's `open` so that any unknown file sets off an attempt to install a HEIF decoder.
_open = Image.open
import_module("ultralytics")
Image.open = _open
