"""One command from a fresh clone: `python run.py` opens the app, and `python run.py test` runs the tests.

`python run.py test --quick` leaves out the browser, random and slow tests, and needs no Chromium.
`python run.py verify` installs R, JAGS, PyMC and Stan into .tools, and runs the exported code in them.
Each first installs the pinned requirements into .venv. Other arguments go to prior-explorer or pytest.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
IS_WINDOWS = os.name == "nt"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if IS_WINDOWS else "bin/python"))
TOOLS = ROOT / ".tools"
TOOL_PACKAGES = ("python=3.11", "r-base", "jags", "pymc", "cmdstan")


def succeeds(*arguments: str) -> bool:
    try:
        return subprocess.run([PYTHON, *arguments], capture_output=True).returncode == 0
    except OSError:
        return False


def ensure_environment() -> None:
    """Mends one that was left half made, or whose Python has since been removed or upgraded."""
    if succeeds("-c", "import pip.__main__"):
        return
    for stamp in ENVIRONMENT.glob("*.sha256"):
        stamp.unlink()
    if not (succeeds("-m", "ensurepip") and succeeds("-m", "pip", "--version")):
        # Links, as `python -m venv` makes: a copy of some Pythons cannot find its libraries.
        venv.create(ENVIRONMENT, clear=True, symlinks=not IS_WINDOWS, with_pip=True)


def install(requirements: str) -> None:
    """Only when the pins have changed since last time."""
    ensure_environment()
    stamp = ENVIRONMENT / f"{requirements}.sha256"
    wanted = hashlib.sha256((ROOT / requirements).read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv, which takes a minute the first time…", file=sys.stderr)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-r", requirements, "-e", "."], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def ensure_chromium() -> None:
    if subprocess.run([PYTHON, "-m", "tests.chromium"], cwd=ROOT).returncode == 0:
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and Path("/etc/os-release").read_text().count("ID=debian"):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium-headless-shell"], check=True)
    else:
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"], check=True)


def test(arguments: list[str]) -> int:
    install("requirements-test.txt")
    if "--quick" not in arguments:
        ensure_chromium()
    # The tests start dozens of Pythons, and without stored bytecode each would compile the whole app again.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT, env=environment)


def install_tools(conda: str) -> None:
    """Only when the list has changed since last time. Their paths are absolute, so a moved clone starts again."""
    stamp = TOOLS / "packages.txt"
    wanted = "\n".join((str(TOOLS), *TOOL_PACKAGES))
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing R, JAGS, PyMC and Stan into .tools, which takes a few minutes the first time…", file=sys.stderr)
    shutil.rmtree(TOOLS, ignore_errors=True)
    only_conda_forge = ("--override-channels", "-c", "conda-forge")
    subprocess.run([conda, "create", "-q", "-y", "-p", TOOLS, *only_conda_forge, *TOOL_PACKAGES], check=True)
    stamp.write_text(wanted)


def verify(arguments: list[str]) -> int:
    conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if not conda:
        sys.exit("To install R, JAGS, PyMC and Stan, verify needs micromamba, mamba or conda on the PATH.")
    install("requirements-test.txt")
    install_tools(conda)
    # Each test file writes its own tool's record, so no file may be split between processes.
    checks = [PYTHON, "-m", "pytest", "tests/exports/code/tools", "--numprocesses=2", "--dist=loadfile", *arguments]
    return subprocess.call([conda, "run", "-p", TOOLS, *checks], cwd=ROOT)


def hand_over(command: list[str]) -> int:
    if not IS_WINDOWS:
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the app too, which stops in its own time
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Prior Explorer needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments[:1] == ["verify"]:
        return verify(arguments[1:])
    install("requirements.txt")
    return hand_over([PYTHON, "-m", "explorer", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except subprocess.CalledProcessError as error:
        sys.exit(f"This failed: {' '.join(map(str, error.cmd))}\nPut that right and run again, or delete .venv first.")
