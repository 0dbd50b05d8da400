"""Rewrites an image as its pixels alone: upright, in sRGB, and in the one format of its dataset."""

import io
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from annotation.media import jpeg
from annotation.media.kinds import MAX_PIXELS, MAX_SIDE, Unusable

READ = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"]
# A phone's JPEG may have further pictures behind the first, such as a map of depth.
JPEGS = ("JPEG", "MPO")
JPEG, LOSSLESS = "jpg", "webp"
# The make of a JPEG that must be turned or recoloured, and so encoded again.
ANEW = "anew"
QUALITY = 95
# By EXIF orientation, what sets an image upright.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
TOO_LARGE = f"has more than {MAX_PIXELS // 10**6} million pixels, or more than {MAX_SIDE:,} on a side"

# The size is checked here, against a lower limit.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
# Metadata is dropped, so its faults do not matter.
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")
# Editors and generators write megabytes of history into a PNG. Pillow's limit on all of its text still holds.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


def make_of(content: bytes) -> str:
    """How an image was encoded, from its header. LOSSLESS for all but a JPEG."""
    with _opened(content) as image:
        if image.format not in JPEGS:
            return LOSSLESS
        return (
            repr((image.quantization, image.layer, "progressive" in image.info)) if _is_plain(image) else ANEW
        )


def common_form(makes: Collection[set[str]]) -> str:
    """The format in which to store all the images, given the makes in each column.

    JPEGs stay JPEGs, unless that would set them apart from other images, or one column from the rest.
    """
    every = set().union(*makes)
    tells_a_column = len(every) > 1 and any(len(column) == 1 for column in makes)
    return LOSSLESS if LOSSLESS in every or tells_a_column else JPEG


def describe(form: str, makes: list[str]) -> str:
    """A note on what was done to images of these makes, beyond removing their metadata."""
    if form == JPEG and (count := makes.count(ANEW)):
        return (
            f"JPEGs that were turned upright or to sRGB, and so saved again at quality {QUALITY}: {count:,}."
        )
    if form == LOSSLESS and set(makes) != {LOSSLESS}:
        return (
            "The images were not all encoded alike. All are stored as lossless WebP, so that none stands out."
        )
    return ""


def cleaned(content: bytes, form: str) -> tuple[bytes, str]:
    """The image without metadata, and the ending of its name. Raises Unusable."""
    with _opened(content) as image:
        if form == JPEG and _is_plain(image):
            # Decoding it small is quick, and still finds any damage.
            with Image.open(io.BytesIO(bare := jpeg.stripped(content)), formats=["JPEG"]) as trial:
                trial.draft(None, (1, 1))
                trial.load()
            return bare, form
        pixels, out = _as_seen(image), io.BytesIO()
        if form == JPEG:
            pixels.save(out, "JPEG", quality=QUALITY, subsampling=0)
        else:
            # For a lossless file these two are effort. More takes many times as long, and saves little.
            pixels.save(out, "WEBP", lossless=True, method=0, quality=25)
        return out.getvalue(), form


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    """The image, with only its header read. Whatever goes wrong in the block is a fault of the file."""
    try:
        with Image.open(io.BytesIO(content), formats=READ) as image:
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
                raise Unusable(TOO_LARGE)
            if image.format not in JPEGS and getattr(image, "is_animated", False):
                raise Unusable("is an animation or has several pages, and only a still image can be shown")
            if image.mode in ("I", "F"):
                raise Unusable("has 32-bit values, for which there is no one brightness: save it as PNG")
            yield image
    except Image.DecompressionBombError:
        raise Unusable(TOO_LARGE) from None
    except (Unusable, MemoryError):
        raise
    except Exception:  # Each decoder has errors of its own.
        raise Unusable("is damaged, or is no image") from None


def _is_plain(image: Any) -> bool:
    """Whether a JPEG looks the same without its metadata."""
    is_usual = image.mode == "L" or (
        image.mode == "RGB" and image.info.get("adobe_transform", 1) == 1 and image.layer[0][0] != ord("R")
    )
    return is_usual and _turn(image) is None and not _profile(image)


def _turn(image: Image.Image) -> Image.Transpose | None:
    """What sets it upright. Pillow's `exif_transpose` also rewrites the other tags, and fails on a faulty one."""
    with suppress(Exception):
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return None


def _profile(image: Image.Image) -> ImageCms.ImageCmsProfile | None:
    """Its colour profile, unless that is sRGB. A browser too passes over one that is broken."""
    with suppress(OSError, ImageCms.PyCMSError):
        profile = ImageCms.ImageCmsProfile(io.BytesIO(image.info.get("icc_profile") or b""))
        name = ImageCms.getProfileDescription(profile)
        return None if "sRGB" in name and "linear" not in name.lower() else profile
    return None


def _as_seen(image: Image.Image) -> Image.Image:
    """Its pixels as a browser would show them on white, in a new image that knows nothing else."""
    profile = _profile(image)
    # First, since a TIFF turns itself as it loads.
    image.load()
    if (turn := _turn(image)) is not None:
        image = image.transpose(turn)
    if image.mode.startswith("I;16"):
        # Converting it would clip all above 255 to white.
        image = image.convert("I").point(lambda value: value / 257 + 0.5).convert("L")
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    if image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("L") if image.mode == "LA" else image.convert("RGBA").convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):
            image = (
                ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), outputMode="RGB")
                or image
            )
    seen = Image.new("RGB", image.size, "white")
    seen.paste(image.convert("RGB"), mask=alpha)
    return seen
