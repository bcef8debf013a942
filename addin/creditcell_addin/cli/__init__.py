"""The command line. A command is a module with a docstring, `configure` and `run`."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from creditcell import CreditcellError, __version__

COMMANDS = (
    "demo", "train", "show", "score", "refresh", "audit", "embed", "company",
    "validate", "monitor", "export", "serve", "install", "uninstall", "doctor",
)  # fmt: skip
DONE, REFUSED, SOME_UNSCORED, INTERRUPTED = 0, 1, 3, 130


def parser(names: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="creditcell",
        description="Credit scoring that lives in Excel. To see it work, run: creditcell demo",
    )
    top.add_argument("--version", action="version", version=f"creditcell {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = import_module(f"{__name__}.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.split("\n")[0], description=about)
        module.configure(command)
        command.set_defaults(run=module.run)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected Windows console cannot encode every borrower's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Reading a sheet makes millions of objects and no cycles, so most collections would be wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # The threads that unpack and pack a file need the interpreter often, but only for a moment.
    sys.setswitchinterval(0.00005)
    words = sys.argv[1:] if arguments is None else arguments
    options = parser([word for word in words[:1] if word in COMMANDS] or COMMANDS).parse_args(words)
    try:
        return int(options.run(options))
    except CreditcellError as error:
        print(f"creditcell: {error}", file=sys.stderr)
    except MemoryError:
        print("creditcell: There is not enough memory: split the data.", file=sys.stderr)
    except BrokenPipeError:
        sys.stdout = None  # Or Python would try to flush it once more, and complain.
    except KeyboardInterrupt:
        return INTERRUPTED
    return REFUSED
