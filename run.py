"""One command from a fresh clone: `python run.py` opens the app, and `python run.py test` runs the tests.

Both first install the pinned requirements into .venv. Other arguments go to prior-explorer or pytest.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(requirements: str) -> None:
    """Only when the pins have changed since last time."""
    stamp = ENVIRONMENT / f"{requirements}.sha256"
    wanted = hashlib.sha256((ROOT / requirements).read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv, which takes a minute the first time…", file=sys.stderr)
    if not Path(PYTHON).exists():
        venv.create(ENVIRONMENT, with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-r", requirements, "-e", "."], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def ensure_chromium() -> None:
    if subprocess.run([PYTHON, "-m", "tests.chromium"], cwd=ROOT).returncode == 0:
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and Path("/etc/os-release").read_text().count("ID=debian"):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"], check=True)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Prior Explorer needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("requirements-test.txt")
        ensure_chromium()
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("requirements.txt")
    if os.name == "nt":
        return subprocess.call([PYTHON, "-m", "explorer", *arguments])
    os.execv(PYTHON, [PYTHON, "-m", "explorer", *arguments])
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
