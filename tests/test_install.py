import subprocess
import sys
import zipfile

from tests.servers import ROOT


def test_the_wheel_holds_the_page_the_templates_and_the_lessons(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    wanted = {f"explorer/www/{path.name}" for path in (ROOT / "www").iterdir()}
    for pattern in ("*.py", "*.html", "*.txt", "*.toml"):
        wanted |= {path.relative_to(ROOT).as_posix() for path in (ROOT / "explorer").rglob(pattern)}
    assert len(wanted) > 100 and wanted <= packed
