"""LibreOffice, as an independent reader and calculator of the workbooks that we write."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

_PROFILE = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
_ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""


def libreoffice(paths, folder, to="xlsx"):
    """Open files, recalculate them and save them into `folder`. Gives the new files."""
    program = shutil.which("soffice")
    if not program:
        assert not os.environ.get("CREDITCELL_ALL_ENGINES"), "LibreOffice is missing"
        pytest.skip("LibreOffice is not installed")
    user = Path(_PROFILE.name, "user")
    if not user.exists():
        user.mkdir()
        (user / "registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
    options = [f"-env:UserInstallation={user.parent.as_uri()}", "--headless", "--convert-to", to]
    subprocess.run([program, *options, "--outdir", folder, *paths], check=True, capture_output=True)
    made = [Path(folder, f"{Path(path).stem}.{to.split(':')[0]}") for path in paths]
    assert all(path.exists() for path in made), "LibreOffice could not open a file"
    return made
