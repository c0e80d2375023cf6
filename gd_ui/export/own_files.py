"""Writes into a folder that may hold other people's files, and touches none of theirs.

Each of our files ends with a digest of its name and text. One that has been edited or renamed is no longer ours.
"""

from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

SIGNATURE = "\n<!-- Written by descent-lab export: {} -->\n"  # a comment in HTML and in a script alike


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    text = path.read_text("utf-8", errors="replace")  # with line ends as we wrote them, whatever Git made of them
    body = text[: -len(SIGNATURE.format(digest("")))]
    return text == body + SIGNATURE.format(digest(path.name + body))


def make_room(paths: Collection[Path]) -> None:
    """Makes their folders. Raises FileExistsError if another's file is in the way."""
    for path in paths:
        if (path.exists() or path.is_symlink()) and not is_ours(path):
            raise FileExistsError(None, "", str(path))
    for folder in sorted({path.parent for path in paths}):
        folder.mkdir(parents=True, exist_ok=True)


def write(files: Mapping[Path, str], earlier: Iterable[Path]) -> None:
    """Afterwards, removes those of the `earlier` files that are ours and no longer needed."""
    make_room(files)
    for path, text in files.items():
        draft = path.with_name(f".{uuid4()}")  # half a file would not be known as ours
        try:
            draft.write_text(text + SIGNATURE.format(digest(path.name + text)), "utf-8")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    for path in earlier:
        if path not in files and is_ours(path):
            path.unlink()
