"""Opens a user's file, or says in one line why not."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gazeling.errors import InputError

LARGEST_DOCUMENT_MB = 200  # ten hours of words and phones take a quarter of this


@contextmanager
def reading(path: Path, largest_mb: int = LARGEST_DOCUMENT_MB) -> Iterator[None]:
    """Checks the file, and explains what goes wrong while its bytes or text are read."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError(f"{path} is {'a folder' if path.is_dir() else 'not a file'}; give a file")
        if size == 0:
            raise InputError(f"{path} is empty")
        if size > largest_mb * 1e6:
            raise InputError(f"{path} is over {largest_mb} MB, the limit for such a file")
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8 (in Excel: CSV UTF-8)") from error


def read_text(path: Path) -> str:
    with reading(path):
        text = path.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise InputError(f"{path} holds a zero byte, so it is damaged or not UTF-8; save it again as UTF-8")
    return text


def quoted(text: str, longest: int = 60) -> str:
    """A user's text, fit for a one-line message."""
    return repr(text if len(text) <= longest else f"{text[:longest]}...")


def listed(texts: list[str], most: int = 12) -> str:
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + more
