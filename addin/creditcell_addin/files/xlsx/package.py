"""The zip of parts that a workbook is, with the changes that are waiting to be written."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import IO, Any
from urllib.parse import unquote

from isal import isal_zlib

from creditcell_addin.files.ahead import behind
from creditcell_addin.files.xlsx.markup import DamagedError, Element, tag

BLOCK = 2 << 20
MOST_BYTES_PARSED_WHOLE = 128 << 20

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_TYPES = "[Content_Types].xml"
_NO_RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
)


@dataclass(frozen=True)
class Relation:
    id: str
    kind: str
    part: str


@dataclass(frozen=True)
class Stream:
    """A part too large to hold whole, and at most how many bytes it comes to."""

    pieces: Iterable[bytes]
    size: int


class Package:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        # Part names ignore letter case, and some writers use backslashes.
        self._stored = {_key(info.filename): info for info in self._zip.infolist()}
        self._changed: dict[str, tuple[str, bytes | Stream | None]] = {}
        self._last = ""

    def __contains__(self, part: str) -> bool:
        if _key(part) in self._changed:
            return self._changed[_key(part)][1] is not None
        return _key(part) in self._stored

    def size(self, part: str) -> int:
        self._require(part)
        new = self._changed.get(_key(part), ("", None))[1]
        return len(new) if isinstance(new, bytes) else self._stored[_key(part)].file_size

    def _require(self, part: str) -> None:
        if part not in self:
            raise DamagedError(f"its part {part} is missing")

    def open(self, part: str) -> IO[bytes]:
        self._require(part)
        if isinstance(new := self._changed.get(_key(part), ("", None))[1], bytes):
            return io.BytesIO(new)
        info = self._stored[_key(part)]
        file: Any = self._zip.open(info)
        if info.compress_type == zipfile.ZIP_DEFLATED:
            file._decompressor = isal_zlib.decompressobj(-15)  # Several times as fast as zlib's.
        return file  # type: ignore[no-any-return]

    def read(self, part: str) -> Element:
        with self.open(part) as file:
            if self.size(part) > MOST_BYTES_PARSED_WHOLE:
                raise DamagedError(f"its part {part} is over {MOST_BYTES_PARSED_WHOLE >> 20} MB")
            return Element(file.read().decode())

    def put(self, part: str, content: Element | Stream) -> None:
        self._changed[_key(part)] = (
            part,
            content.xml.encode() if isinstance(content, Element) else content,
        )

    def put_last(self, part: str, content: Stream) -> None:
        """Put a part that is not known until all the others have been written."""
        self.put(part, content)
        self._last = _key(part)

    def relations(self, part: str, kind: str | None = None) -> list[Relation]:
        """The parts that a part refers to. The package's own are those of the part ""."""
        found = []
        for one in self._relations(part).children():
            target = posixpath.join(posixpath.dirname("/" + part), unquote(one.get("Target")))
            relation = Relation(
                one.get("Id"), one.get("Type").rpartition("/")[2], posixpath.normpath(target)[1:]
            )
            if kind in (None, relation.kind) and one.get("TargetMode") != "External":
                found.append(relation)
        return found

    def _relations(self, part: str) -> Element:
        name = _relations_part(part)
        return self.read(name) if name in self else Element(_NO_RELATIONS)

    def content_type(self, part: str) -> str:
        overrides = self.read(_TYPES).children("Override")
        own = (one for one in overrides if _key(one.get("PartName")) == _key(part))
        return next((one.get("ContentType") for one in own), "")

    def add(
        self, parent: str, kind: str, like: str, content_type: str, id_: str | None = None
    ) -> Relation:
        """Declare a new part of `parent`, with a name like `like`. Its content is `put` later."""
        stem = like.removesuffix(".xml").rstrip("0123456789")
        names = (f"{stem}{number}.xml" for number in count(1))
        part = like if like not in self else next(name for name in names if name not in self)
        relations = self._relations(parent)
        taken = {one.get("Id") for one in relations.children()}
        id_ = id_ or next(f"rId{number}" for number in count(1) if f"rId{number}" not in taken)
        target = posixpath.relpath(part, posixpath.dirname(parent))
        relation = tag("Relationship", Id=id_, Type=f"{RELATIONS}/{kind}", Target=target)
        self.put(_relations_part(parent), relations.add(relation))
        override = tag("Override", PartName="/" + part, ContentType=content_type)
        self.put(_TYPES, self.read(_TYPES).add(override))
        self.put(part, Element(""))
        return Relation(id_, kind, part)

    def remove(self, parent: str, relation: Relation) -> None:
        """Remove a part, with those of its own parts that nothing else can share."""
        for own in self.relations(relation.part):
            if own.kind != "image":
                self.remove(relation.part, own)
        self._drop(_relations_part(parent), "Id", relation.id)
        self._drop(_TYPES, "PartName", relation.part)
        for name in (relation.part, _relations_part(relation.part)):
            self._changed[_key(name)] = name, None

    def _drop(self, part: str, attribute: str, value: str) -> None:
        root = self.read(part)
        kept = [one.xml for one in root.children() if _key(one.get(attribute)) != _key(value)]
        self.put(part, root.holding("".join(kept)))

    def write(self, file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as out:
            for name, stream in self._streams():
                info = zipfile.ZipInfo(name)
                info.compress_type, info.file_size = zipfile.ZIP_DEFLATED, stream.size
                member: Any = out.open(info, "w")
                member._compressor = isal_zlib.compressobj(1, isal_zlib.DEFLATED, -15)
                with member:
                    if stream.size > BLOCK:
                        behind(member.write, stream.pieces)
                    else:
                        member.writelines(stream.pieces)

    def _streams(self) -> Iterator[tuple[str, Stream]]:
        for key in sorted(self._stored | self._changed, key=self._last.__eq__):
            stored = self._stored.get(key)
            name, new = self._changed.get(key, ("", None))
            name = stored.filename if stored else name
            if isinstance(new, Stream):
                yield name, new
            elif name in self and not name.endswith("/"):
                with self.open(name) as file:
                    yield name, Stream(iter(lambda: file.read(BLOCK), b""), self.size(name))


def _key(part: str) -> str:
    return part.replace("\\", "/").lstrip("/").lower()


def _relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")
