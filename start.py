"""Run creditcell from this folder, setting up .venv the first time.

python start.py demo     or any other creditcell command
python start.py test     the tests, with any of pytest's options
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def main(arguments: list[str]) -> int:
    if not any((PROGRAMS / name).exists() for name in ("uv", "uv.exe")):
        venv.create(PROGRAMS.parent, symlinks=os.name != "nt", with_pip=True)
        if status := subprocess.call([PROGRAMS / "python", "-m", "pip", "install", "-q", "uv"]):
            return status
    run: list[str | Path] = [PROGRAMS / "python", "-m", "uv", "run", "--project", ROOT]
    if arguments[:1] == ["test"]:
        tests = "--group", "dev", "pytest", "-n", "auto", *arguments[1:]
        return subprocess.call([*run, *tests], cwd=ROOT)
    return subprocess.call([*run, "creditcell", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
