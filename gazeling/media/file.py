"""What can be said of a media file without a decoder."""

import stat
from pathlib import Path

from gazeling.errors import MediaError

VIDEO_SUFFIXES = (
    *(".3gp", ".asf", ".avi", ".dv", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"),
)


def check_file(path: Path) -> None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise MediaError(f"{path} is {'a folder' if path.is_dir() else 'not a file'}; give a video file")
        path.open("rb").close()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise MediaError(f"{path} does not exist") from error
    except OSError as error:
        raise MediaError(f"cannot read {path}: {error.strerror}") from error
    if status.st_size == 0:
        raise MediaError(f"{path} is empty")
