"""Training and export. Needs the `train` extra; serving never imports it."""

import atexit
import os
import shutil
import tempfile

# Ultralytics reads these as it is imported. They stop its look-ups, analytics and installs, and keep it out
# of the user's own settings file.
_settings = tempfile.mkdtemp(prefix="sikwu-")
atexit.register(shutil.rmtree, _settings, ignore_errors=True)
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=_settings)
