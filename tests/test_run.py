"""run.py, in a folder of its own. Nothing is installed but pip, which comes with Python."""

import os
import runpy
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import run as run_py
from tests.servers import ROOT


def without_pip(folder):
    venv.create(folder, symlinks=True)
    (folder / "mine.txt").touch()


def python_removed(folder):
    (folder / "bin").mkdir(parents=True)
    (folder / "bin/python").symlink_to(folder / "gone")


@pytest.mark.slow
@pytest.mark.parametrize("damage", [without_pip, python_removed])
def test_a_broken_environment_is_mended(tmp_path, damage):
    run, folder = runpy.run_path(shutil.copy(ROOT / "run.py", tmp_path)), tmp_path / ".venv"
    damage(folder)
    (folder / "requirements.txt.sha256").touch()
    run["ensure_environment"]()
    assert run["succeeds"]("-m", "pip", "--version") and Path(run["PYTHON"]).is_symlink()
    assert not list(folder.glob("*.sha256"))
    assert (folder / "mine.txt").exists() == (damage is without_pip)


@pytest.mark.parametrize(
    ("arguments", "needs_chromium"), [([], True), (["--quick"], False), (["-x", "--quick"], False)]
)
def test_only_the_full_tests_need_chromium(monkeypatch, arguments, needs_chromium):
    done = []
    monkeypatch.setattr(run_py, "install", done.append)
    monkeypatch.setattr(run_py, "ensure_chromium", lambda: done.append("chromium"))
    monkeypatch.setattr(subprocess, "call", lambda command, **_: done.append(command[1:]))
    run_py.main(["test", *arguments])
    assert done == ["requirements-test.txt", *["chromium"] * needs_chromium, ["-m", "pytest", *arguments]]


@pytest.mark.slow
def test_on_windows_ctrl_c_lets_the_app_stop_quietly():
    app = (
        "import time\ntry: print(flush=True); time.sleep(60)\nexcept KeyboardInterrupt: time.sleep(0.6); print('done')"
    )
    script = f"import run, sys; run.IS_WINDOWS = True; sys.exit(run.hand_over([sys.executable, '-c', {app!r}]))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, start_new_session=True, **pipes) as console:
        console.stdout.readline()
        os.killpg(console.pid, signal.SIGINT)  # a console sends it to both
        assert (*console.communicate(timeout=30), console.returncode) == ("done\n", "", 0)
