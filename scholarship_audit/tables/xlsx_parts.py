"""Where an Excel workbook keeps its parts. Exporters differ in their folder, their case and their kind of slash."""

import posixpath
from functools import cached_property
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from scholarship_audit.tables import limits
from scholarship_audit.tables.sheet import TooLargeError


class Parts:
    """The parts of an archive that may be a workbook."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self._stored = {_plain(name): name for name in archive.namelist()}
        self._folder = ""
        links = self._xml("/_rels/.rels")
        mains = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
        self._folder, self._main = posixpath.split("/" + _plain(next(mains, "xl/workbook.xml")))

    @property
    def is_workbook(self) -> bool:
        """A text document and a binary workbook have a main part too."""
        return self._main.endswith(".xml") and self.workbook.tag.rpartition("}")[2] == "workbook"

    @cached_property
    def workbook(self) -> Element:
        return self._xml(self._main)

    @property
    def styles(self) -> Element:
        return self._xml("styles.xml")

    @property
    def strings(self) -> str | None:
        """The file of the texts that cells share."""
        return self._find("sharedStrings.xml")

    @cached_property
    def sheets(self) -> dict[str, str]:
        """Each sheet's file."""
        targets = {link.get("Id"): link.attrib["Target"] for link in self._xml(f"_rels/{self._main}.rels")}
        files = {}
        for sheet in self.workbook.iterfind("{*}sheets/{*}sheet"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            files[sheet.attrib["name"]] = self._find(targets[link]) or ""
        return files

    def _find(self, target: str) -> str | None:
        """The stored name of a part. A target without a leading slash starts from the main part's folder."""
        folder = "" if target.startswith(("/", "\\")) else self._folder
        return self._stored.get(_plain(f"{folder}/{target}"))

    def _xml(self, target: str) -> Element:
        name = self._find(target)
        if name is None:
            return Element("absent")
        if self.archive.getinfo(name).file_size > limits.SETTINGS_BYTES:
            raise TooLargeError
        return fromstring(self.archive.read(name))


def _plain(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/").lower()
