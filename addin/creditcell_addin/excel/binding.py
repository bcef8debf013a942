"""The Python that an add-in is bound to, and the commands that start it."""

import re
import shlex
import sys
from importlib.metadata import files, version
from pathlib import Path

import msgspec

from creditcell.version import __version__
from creditcell_addin.excel.buttons import buttons
from creditcell_addin.excel.failures import LOG_NAME
from creditcell_addin.excel.functions import cell_functions

# -E ignores PYTHONPATH, and -P the working folder, which may be that of a received workbook.
LAUNCH = ("-E", "-P", "-m", "creditcell_addin.excel.launch")


class Binding(msgspec.Struct, frozen=True):
    python: str
    library_folder: str
    """Where xlwings' DLL is."""
    creditcell: str
    xlwings: str
    offers: tuple[str, ...]

    @property
    def server_command(self) -> str:
        """xlwings' DLL fills in $(CLSID)."""
        return " ".join([f'"{self.python}"', *LAUNCH, "serve", "$(CLSID)"])

    @property
    def mac_script(self) -> str:
        """Excel for Mac may run only a script, which in turn starts Python in the background."""
        python = shlex.quote(self.python)
        command = f"test -x {python} || exit 1; {python} {shlex.join(LAUNCH)} press "
        quoted = command.replace("\\", "\\\\").replace('"', '\\"')
        # The script is ASCII, so that it reads the same in any encoding.
        quoted = re.sub("[^ -~]", lambda sign: f'" & (character id {ord(sign[0])}) & "', quoted)
        background = f">/dev/null 2>>${{TMPDIR:-/tmp}}/{LOG_NAME} &"
        return (
            "on press(request)\n"
            f'\tdo shell script "{quoted}" & quoted form of request & " {background}"\n'
            "end press\n"
        )


def this_python() -> Binding:
    libraries = [file for file in files("xlwings") or () if file.suffix == ".dll"]
    folder = Path(libraries[0].locate()).resolve().parent if libraries else sys.prefix
    offers = (*(function.usage for function in cell_functions().values()), *buttons())
    return Binding(sys.executable, str(folder), __version__, version("xlwings"), offers)
