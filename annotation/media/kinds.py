"""Which files are images or audio, going by their names, and how large they may be."""

IMAGE, AUDIO = "image", "audio"
# The formats of a field that is a file.
MEDIA_FORMATS = (IMAGE, AUDIO)
NOUNS = {IMAGE: "images", AUDIO: "audio"}

MAX_FILES = 200_000
MAX_FILE_BYTES = 200 * 10**6
MAX_PIXELS, MAX_SIDE = 50 * 10**6, 16_000
MAX_MINUTES = 30

# By ending, the type that a browser knows it by.
TYPES = {
    **dict.fromkeys(["jpg", "jpeg", "jfif"], "image/jpeg"),
    **dict.fromkeys(["tif", "tiff"], "image/tiff"),
    **{ending: f"image/{ending}" for ending in ("png", "webp", "gif", "bmp", "avif")},
    **dict.fromkeys(["ogg", "oga", "opus"], "audio/ogg"),
    **dict.fromkeys(["aif", "aiff"], "audio/aiff"),
    **{"wav": "audio/wav", "flac": "audio/flac", "mp3": "audio/mpeg", "sph": "audio/x-nist"},
}
# By ending, the kind of column that it would stand in, and why it cannot.
REFUSED = {
    **dict.fromkeys(["svg", "svgz"], (IMAGE, "is an SVG, which can hold scripts: save it as PNG")),
    **dict.fromkeys(["heic", "heif"], (IMAGE, "is in HEIC, which cannot be read: save it as JPEG")),
    **dict.fromkeys(
        ["m4a", "aac", "wma", "amr"], (AUDIO, "is in a format that cannot be read: save it as WAV or FLAC")
    ),
    **dict.fromkeys(
        ["mp4", "m4v", "mov", "avi", "mkv", "webm", "ogv", "mpg", "mpeg", "wmv"],
        ("", "is a video, which cannot be shown"),
    ),
}


class Unusable(Exception):
    """A file cannot be shown. Its message is a clause that follows the file's name."""


def ending_of(name: str) -> str:
    stem, _, ending = name.strip().rpartition(".")
    return ending.lower() if stem else ""


def is_media_name(name: str) -> bool:
    """Whether this is the name of an image, a sound or a video, be it one that can be shown or not."""
    return (ending := ending_of(name)) in TYPES or ending in REFUSED


def kind_of(name: str) -> str:
    """IMAGE or AUDIO. Empty for a video, or any other name."""
    ending = ending_of(name)
    return REFUSED[ending][0] if ending in REFUSED else TYPES.get(ending, "").partition("/")[0]
