"""Finding and changing elements in XML text. Nothing is re-serialised, so nothing else moves."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_TAG = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
    r"""|<(?P<end>/?)(?P<name>[\w:.-]+)(?:[^>"']|"[^"]*"|'[^']*')*?(?P<empty>/?)>""",
    re.DOTALL,
)
_UNWRITABLE = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class DamagedError(Exception):
    """A part is not what the file format says that it must be."""


def escaped(text: str) -> str:
    """Text as a cell holds it.

    >>> escaped('a<b & "c"\\x07 _x0041_')
    'a&lt;b &amp; "c"_x0007_ _x005F_x0041_'
    """
    return html.escape(_UNWRITABLE.sub(lambda sign: f"_x{ord(sign[0]):04X}_", text), quote=False)


def unescaped(text: str) -> str:
    return re.sub("_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), html.unescape(text))


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    """
    >>> tag("col", min=1, hidden=None), tag("f", "A1")
    ('<col min="1"/>', '<f>A1</f>')
    """
    start = name + "".join(_attribute(*pair) for pair in attributes.items())
    return f"<{start}>{content}</{name}>" if content else f"<{start}/>"


def _attribute(name: str, value: object) -> str:
    text = escaped(str(value)).replace('"', "&quot;").replace("\n", "&#10;")
    return "" if value is None else f' {name}="{text}"'


@dataclass(frozen=True)
class Element:
    """An element's text. Names are matched without their namespace prefix.

    >>> table = Element('<x:a n="1"><x:b/></x:a>')
    >>> table.get("n"), table.set(n=2).add(tag("c"), before=["b"]).xml
    ('1', '<x:a n="2"><x:c/><x:b/></x:a>')
    """

    xml: str

    @property
    def _start(self) -> re.Match[str]:
        for match in _TAG.finditer(self.xml):
            if match["name"]:
                return match
        raise DamagedError("a part is not XML")

    @property
    def name(self) -> str:
        return self._start["name"].rpartition(":")[2]

    @property
    def prefix(self) -> str:
        return "".join(self._start["name"].rpartition(":")[:2])

    @property
    def content(self) -> str:
        start = self._start
        return "" if start["empty"] else self.xml[start.end() : self.xml.rindex("</")]

    def get(self, name: str, default: str = "") -> str:
        """An attribute's value. A name such as ":id" stands for any prefix."""
        pattern = r"[\w.-]+" + name if name[0] == ":" else name
        found = re.search(rf"""\s{pattern}\s*=\s*(["'])(.*?)\1""", self._start[0], re.DOTALL)
        return unescaped(found[2]) if found else default

    def flag(self, name: str) -> bool:
        return self.get(name) in ("1", "true")

    def set(self, **attributes: object) -> "Element":
        """With some attributes changed. None removes one."""
        start = self._start
        opening, ending = start[0][: -1 - len(start["empty"])], start["empty"] + ">"
        for name, value in attributes.items():
            old = re.search(rf"""\s+{name}\s*=\s*(["']).*?\1""", opening, re.DOTALL)
            first, last = old.span() if old else (len(opening), len(opening))
            opening = opening[:first] + _attribute(name, value) + opening[last:]
        return Element(self.xml[: start.start()] + opening + ending + self.xml[start.end() :])

    def holding(self, content: str) -> "Element":
        start = self._start
        if start["empty"]:
            opening = self.xml[: start.end() - 2]
            return Element(f"{opening}>{content}</{start['name']}>{self.xml[start.end() :]}")
        return Element(self.xml[: start.end()] + content + self.xml[self.xml.rindex("</") :])

    def _spans(self) -> Iterator[tuple[str, int, int]]:
        depth = first = 0
        for match in _TAG.finditer(self.xml, self._start.end()):
            if not match["name"]:
                continue
            if not depth and not match["end"]:
                first = match.start()
            depth += -1 if match["end"] else 0 if match["empty"] else 1
            if not depth:
                yield match["name"].rpartition(":")[2], first, match.end()

    def children(self, name: str | None = None) -> list["Element"]:
        return [Element(self.xml[a:b]) for found, a, b in self._spans() if name in (None, found)]

    def child(self, name: str) -> "Element | None":
        return next(
            (Element(self.xml[a:b]) for found, a, b in self._spans() if found == name), None
        )

    def items(self, name: str) -> list["Element"]:
        """The children of a child."""
        parent = self.child(name)
        return parent.children() if parent else []

    def prefixed(self, xml: str) -> str:
        """New elements, in this one's namespace."""
        prefix = self.prefix
        return re.sub(r"<(/?)(?=\w+[ />])", rf"<\1{prefix}", xml) if prefix else xml

    def add(self, xml: str, before: Sequence[str] = ()) -> "Element":
        """With new children at the end, or ahead of the first child named in `before`."""
        place = next((first for name, first, _ in self._spans() if name in before), None)
        if place is None:
            return self.holding(self.content + self.prefixed(xml))
        return Element(self.xml[:place] + self.prefixed(xml) + self.xml[place:])

    def put(self, name: str, child: "Element | None", before: Sequence[str] = ()) -> "Element":
        """With a child replaced, added or removed."""
        xml = self.prefixed(child.xml) if child else ""
        for found, first, last in self._spans():
            if found == name:
                return Element(self.xml[:first] + xml + self.xml[last:])
        return self.add(xml, before) if child else self

    def put_items(
        self, name: str, items: Sequence["Element"], before: Sequence[str] = (), count: bool = True
    ) -> "Element":
        """With a child that holds just these children, and says how many."""
        parent = (self.child(name) or Element(tag(name))).holding("".join(i.xml for i in items))
        parent = parent.set(count=len(items)) if count else parent
        return self.put(name, parent if items else None, before)
