"""A folder of web pages, with a manifest of the files in it that are ours."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Annotated, NamedTuple

from filelock import FileLock, Timeout
from pydantic import BaseModel, StringConstraints, ValidationError

from bot.text import UserError

MANIFEST = ".fleetodds.json"
LOCK = ".fleetodds.lock"
UNFINISHED = ".fleetodds.part"
PUBLIC = 0o644  # whatever the umask, which would keep a web server out
PRIVATE = 0o600
UNKNOWN = ""  # the digest of what may or may not have been written

# No part starts with a dot, so a manifest cannot name a file outside its folder.
FileName = Annotated[
    str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9.-]*(/[a-z0-9][a-z0-9.-]*)*$")
]


class SiteFile(NamedTuple):
    """One of a site's files."""

    name: str  # from the top of the site
    content: bytes


class Section(NamedTuple):
    """Files that are made together, and only when their `digest` has changed."""

    name: str
    digest: str  # of all that they are made from
    make: Callable[[], Iterable[SiteFile]]
    names: Collection[str] = ()  # of files that are known beforehand, to refuse a folder in time


class WrittenSection(BaseModel):
    """A section as it is on disk."""

    digest: str = UNKNOWN
    files: dict[FileName, str] = {}  # each with the digest of its content


class Manifest(BaseModel):
    """Our files here and at the remote. Each is listed before it is written, so none is lost."""

    sections: dict[str, WrittenSection] = {}
    remote: str = ""  # a digest of where `sent` is
    sent: dict[FileName, str] = {}


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def folders_of(names: Iterable[str]) -> set[str]:
    """Every folder on the way to these files, below the top."""
    return {str(folder) for name in names for folder in PurePosixPath(name).parents[:-1]}


class SiteFolder:
    """Writes each file whole or not at all, and never touches one that it did not write."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = Manifest()
        if (path / MANIFEST).exists():
            try:
                self.manifest = Manifest.model_validate_json((path / MANIFEST).read_bytes())
            except ValidationError:
                raise UserError("site.bad_manifest", path=str(path / MANIFEST)) from None

    @property
    def files(self) -> dict[str, str]:
        """Ours, each with the digest of its content."""
        sections = self.manifest.sections.values()
        return {name: digest for each in sections for name, digest in each.files.items()}

    def update(self, sections: Sequence[Section]) -> None:
        """Writes the sections that have changed, and then removes those that are not wanted."""
        self._refuse_strangers(name for section in sections for name in section.names)
        for section in sections:
            if not self._is_current(section):
                self._write(section, {file.name: file.content for file in section.make()})
        self.keep_only({section.name for section in sections})

    def _is_current(self, section: Section) -> bool:
        written = self.manifest.sections.get(section.name)
        if not written or written.digest != section.digest:
            return False
        return all((self.path / name).is_file() for name in written.files)

    def _write(self, section: Section, files: Mapping[str, bytes]) -> None:
        """Makes these the section's files, and removes any others that it had."""
        self._refuse_strangers(files)
        before = self.manifest.sections.get(section.name, WrittenSection()).files
        before = before | self._taken_over(section.name, files)
        self._record(section.name, UNKNOWN, dict.fromkeys([*before, *files], UNKNOWN))
        digests = {name: digest_of(content) for name, content in files.items()}
        for name, content in files.items():
            if digests[name] != before.get(name) or not (self.path / name).is_file():
                self._put(name, content)
        self._remove(before.keys() - files.keys())
        self._record(section.name, section.digest, digests)

    def _taken_over(self, section_name: str, names: Collection[str]) -> dict[str, str]:
        """Takes these files from any other section that has them, and returns their digests.

        A race whose date is corrected to another month keeps its address, but changes section.
        """
        taken: dict[str, str] = {}
        for other_name, other in self.manifest.sections.items():
            if other_name != section_name and (shared := other.files.keys() & names):
                other.digest = UNKNOWN
                taken |= {name: other.files.pop(name) for name in shared}
        return taken

    def keep_only(self, section_names: Collection[str]) -> None:
        """Removes the files of every other section."""
        unwanted = self.manifest.sections.keys() - section_names
        if not unwanted:
            return
        for name in unwanted:
            self.manifest.sections[name].digest = UNKNOWN
        self.save_manifest()
        for name in unwanted:
            self._remove(self.manifest.sections.pop(name).files)
        self.save_manifest()

    def save_manifest(self) -> None:
        if self.manifest.sections or self.manifest.sent:
            self._put(MANIFEST, self.manifest.model_dump_json().encode(), PRIVATE)
        else:
            (self.path / MANIFEST).unlink(missing_ok=True)

    def _record(self, section_name: str, digest: str, files: dict[str, str]) -> None:
        self.manifest.sections[section_name] = WrittenSection(digest=digest, files=files)
        self.save_manifest()

    def _refuse_strangers(self, names: Iterable[str]) -> None:
        ours = self.files
        for name in names:
            if name not in ours and (self.path / name).exists():
                raise UserError("site.not_ours", path=str(self.path / name))

    def _put(self, name: str, content: bytes, mode: int = PUBLIC) -> None:
        _make_public_folder((self.path / name).parent)
        unfinished = self.path / UNFINISHED
        unfinished.write_bytes(content)
        unfinished.chmod(mode)
        unfinished.replace(self.path / name)

    def _remove(self, names: Collection[str]) -> None:
        for name in names:
            (self.path / name).unlink(missing_ok=True)
        for folder in sorted(folders_of(names), reverse=True):
            with suppress(OSError):  # unless it is empty
                (self.path / folder).rmdir()


def _make_public_folder(path: Path) -> None:
    if not path.is_dir():
        _make_public_folder(path.parent)
        path.mkdir(exist_ok=True)
        path.chmod(0o755)


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keeps other processes from writing pages in a folder."""
    _make_public_folder(path)
    try:
        with FileLock(path / LOCK, timeout=0, thread_local=False):
            try:
                yield
            finally:
                with suppress(PermissionError):  # on Windows, the lock removes its own file
                    (path / LOCK).unlink(missing_ok=True)
    except Timeout:
        raise UserError("site.busy", path=str(path)) from None
