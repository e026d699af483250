"""What a file's name says of it. The table is ours, so that every machine gives the same answer."""

from enum import StrEnum, auto
from pathlib import PurePosixPath
from typing import NamedTuple


class FileType(StrEnum):
    """What kind of file it is, by its extension."""

    MARKDOWN = auto()
    TEXT = auto()
    PDF = auto()
    CSV = auto()
    IMAGE = auto()
    DOCUMENT = auto()
    SPREADSHEET = auto()
    AUDIO = auto()
    VIDEO = auto()
    ARCHIVE = auto()
    OTHER = auto()


class Kind(NamedTuple):
    type: FileType
    media_type: str


_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN = "application/vnd.oasis.opendocument"
_MEDIA_TYPES = {
    FileType.MARKDOWN: {"md markdown": "text/markdown"},
    FileType.TEXT: {
        # Scripts and styles go as plain text, which no page can load as code.
        "txt log out diff patch yaml yml toml ini env sql sh py js mjs ts css jsonl ndjson": "text/plain",
        "json": "application/json",
        "xml": "application/xml",
    },
    FileType.PDF: {"pdf": "application/pdf"},
    FileType.CSV: {"csv": "text/csv", "tsv": "text/tab-separated-values"},
    FileType.IMAGE: {
        "jpg jpeg": "image/jpeg",
        "svg": "image/svg+xml",
        **{name: f"image/{name}" for name in ("png", "gif", "webp", "avif", "bmp")},
    },
    FileType.DOCUMENT: {
        "html htm": "text/html",
        "rtf": "application/rtf",
        "doc": "application/msword",
        "docx": f"{_OFFICE}.wordprocessingml.document",
        "pptx": f"{_OFFICE}.presentationml.presentation",
        "odt": f"{_OPEN}.text",
        "odp": f"{_OPEN}.presentation",
    },
    FileType.SPREADSHEET: {
        "xls": "application/vnd.ms-excel",
        "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
        "ods": f"{_OPEN}.spreadsheet",
    },
    FileType.AUDIO: {
        "mp3": "audio/mpeg",
        "m4a": "audio/mp4",
        "ogg opus": "audio/ogg",
        **{name: f"audio/{name}" for name in ("wav", "flac", "aac")},
    },
    FileType.VIDEO: {
        "mp4": "video/mp4",
        "webm": "video/webm",
        "mov": "video/quicktime",
        "mkv": "video/x-matroska",
        "avi": "video/x-msvideo",
    },
    FileType.ARCHIVE: {
        "zip": "application/zip",
        "gz tgz": "application/gzip",
        "tar": "application/x-tar",
        "bz2": "application/x-bzip2",
        "xz": "application/x-xz",
        "zst": "application/zstd",
        "7z": "application/x-7z-compressed",
    },
}
_KINDS = {
    f".{extension}": Kind(type, media_type)
    for type, media_types in _MEDIA_TYPES.items()
    for extensions, media_type in media_types.items()
    for extension in extensions.split()
}


def kind_of(path: str) -> Kind:
    return _KINDS.get(PurePosixPath(path).suffix.lower(), Kind(FileType.OTHER, "application/octet-stream"))


def extension_of(path: str) -> str:
    """With its dot, and `.tar.gz` whole. Empty where the name has none."""
    suffixes = PurePosixPath(path.lower()).suffixes
    extension = "".join(suffixes[-2:] if suffixes[-2:-1] == [".tar"] else suffixes[-1:])
    return extension if len(extension) <= 16 else ""


def is_text(path: str, head: str) -> bool:
    """Whether a file is text, by its name, or where that does not say, by how it starts."""
    type, media_type = kind_of(path)
    if type is FileType.OTHER:
        return "\0" not in head[:8000] and not head.startswith("%PDF-")
    return media_type.startswith("text/") or media_type.endswith(("/xml", "+xml", "/json", "/rtf"))
