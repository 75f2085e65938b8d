"""Changes to the whole process. Only our own entry points make them, since the process is then ours."""

import mimetypes
import sys
from importlib.util import find_spec

from explorer.web.hosting import quiet_flush


def tune_process() -> None:
    quiet_flush.install()
    sys.setswitchinterval(0.0005)  # how long a working thread can keep the loop waiting, each time
    if not find_spec("opentelemetry.sdk"):
        # Shiny tries this import for every message and calc; None makes it fail without searching the disk.
        sys.modules["opentelemetry.sdk.trace"] = None  # type: ignore[assignment]
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
