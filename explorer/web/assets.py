"""The scripts and style sheets, as a dependency that Shiny serves in any app."""

import zlib
from pathlib import Path

from htmltools import HTMLDependency

from explorer.base.version import VERSION

_PACKAGE = Path(__file__).resolve().parent.parent
WWW = _PACKAGE / "www" if (_PACKAGE / "www").is_dir() else _PACKAGE.parent / "www"  # a wheel, or a checkout

# The contents are in the version, and so in every address: browsers can keep the files for good.
_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in sorted(WWW.glob("*.*"))))
DEPENDENCY = HTMLDependency(
    "prior-explorer",
    f"{VERSION}.{_CHECKSUM}",
    source={"subdir": str(WWW)},
    script={"src": "bindings.js", "type": "module"},
    stylesheet={"href": "math-font.css"},
    all_files=True,
)


def address(name: str) -> str:
    return f"{DEPENDENCY.source_path_map()['href']}/{name}"
