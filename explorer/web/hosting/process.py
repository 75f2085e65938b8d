"""Changes to the whole process. Only our own entry points make them, since the process is then ours."""

import mimetypes
import sys

from explorer.web.hosting import open_files, quiet_flush

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def tune_process() -> None:
    quiet_flush.install()
    open_files.allow_many()
    sys.setswitchinterval(0.0005)  # how long a working thread can keep the loop waiting, each time
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)  # the Windows registry may say otherwise
