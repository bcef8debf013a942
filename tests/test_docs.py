"""The manual's examples run, its links lead somewhere, and its command reference is current.

To write docs/commands.md anew, run this file.
"""

import argparse
import re
import shlex
import shutil
from pathlib import Path

import pytest

from creditcell_addin.cli import main, parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)
BAR = "\\|"
LISTED_ONCE = {"help", "sheet", "decimal", "day_first"}
COMMANDS = ROOT / "docs" / "commands.md"


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "demo"
    assert main(["demo", str(folder)]) == 0
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name
)
def test_examples_run(page, demo, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo, tmp_path / "demo"))
    names = {}
    for language, code in EXAMPLE.findall(text_of(page)):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            words = shlex.split(line.partition(" > ")[0], comments=True)
            if words[:1] == ["creditcell"]:
                status, said = cli(*words[1:])
                assert status == 0, f"{line}\n{said}"


def anchors(page):
    headings = re.findall("^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text_of(page)):
        other = page.parent / target if target else page
        assert other.exists() and (not anchor or anchor in anchors(other)), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    assert not [page for page in PAGES[1:] if f"(docs/{page.name})" not in text_of(PAGES[0])]


def command_reference():
    (commands,) = (a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    lines = [text_of(COMMANDS).partition("\n## ")[0]]
    for name, command in commands.choices.items():
        given = [action for action in command._actions if action.dest not in LISTED_ONCE]
        needed = [spelt(a) if a.required else f"[{spelt(a)}]" for a in given if is_main(a)]
        about = "\n".join(line.strip() for line in command.description.strip().splitlines())
        lines += [f"## {name}\n", f"`{' '.join(['creditcell', name, *needed])}`\n", f"{about}\n"]
        if given:
            rows = (f"| `{spelt(a).replace('|', BAR)}` | {a.help % vars(a)} |" for a in given)
            lines += ["| Argument | Meaning |", "|---|---|", *rows, ""]
    return "\n".join(lines)


def is_main(action):
    return action.required or not action.option_strings


def spelt(action):
    value = "" if action.nargs == 0 else action.metavar or action.dest.upper()
    return " ".join(filter(None, [", ".join(action.option_strings), value]))


def test_the_command_reference_is_current():
    assert text_of(COMMANDS) == command_reference()


if __name__ == "__main__":
    COMMANDS.write_text(command_reference(), encoding="utf-8", newline="\n")
