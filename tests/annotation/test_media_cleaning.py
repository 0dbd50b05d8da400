"""What is left of a file once it is cleaned: its pixels or samples, and nothing else."""

import io
import random
import struct
import time

import numpy as np
import pytest
import soundfile
from PIL import Image, ImageCms, PngImagePlugin
from sklearn.datasets import load_sample_image

from annotation.media import audio, images
from annotation.media.kinds import Unusable
from tests.support.media import picture, png_header, sound

PHOTO = Image.fromarray(load_sample_image("china.jpg")[:96, 200:328])
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def saved(image, format, orientation=1, **options):
    exif, out = Image.Exif(), io.BytesIO()
    exif.update({0x010F: "secret", 0x0112: orientation})
    image.save(out, format, exif=exif.tobytes(), xmp=b"<x>secret</x>", comment=b"secret", **options)
    return out.getvalue()


def clean(content):
    """As the only image of a dataset."""
    return images.cleaned(content, images.common_form([{images.make_of(content)}]))[0]


def pixels(content):
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB")).astype(int)


@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("JPEG", {}),
        ("JPEG", {"progressive": True, "icc_profile": SRGB}),
        ("JPEG", {"restart_marker_blocks": 2}),
        ("MPO", {"save_all": True, "append_images": [PHOTO.rotate(90)]}),
        *((format, {}) for format in ("PNG", "WEBP", "GIF", "TIFF", "AVIF")),
    ],
)
def test_an_image_keeps_every_pixel_and_nothing_else(format, options):
    content = saved(PHOTO, format, **options) + (b"secret" if format == "JPEG" else b"")
    cleaned = clean(content)
    assert b"secret" in content and b"secret" not in cleaned
    assert (pixels(cleaned) == pixels(content)).all()
    assert not {"exif", "xmp", "icc_profile", "comment", "mp"} & set(Image.open(io.BytesIO(cleaned)).info)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF"])
def test_an_image_is_turned_upright(format):
    sideways = (
        saved(PHOTO.rotate(90, expand=True), format, orientation=6, quality=95)
        if format == "JPEG"
        else saved(PHOTO.rotate(90, expand=True), format, orientation=6)
    )
    cleaned = clean(sideways)
    assert b"secret" not in cleaned and np.abs(pixels(cleaned) - np.asarray(PHOTO)).mean() < 3


def test_an_image_is_not_refused_for_its_metadata():
    def with_(format, **options):
        PHOTO.save(out := io.BytesIO(), format, **options)
        return out.getvalue()

    # It lies on its side, and has its resolution as text.
    tags = struct.pack("<H" + "HHI4s" * 2 + "I", 2, 0x112, 3, 1, b"\6", 0x11A, 2, 3, b"72", 0)
    assert pixels(clean(with_("JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0" + tags))).shape == (128, 96, 3)
    (workflow := PngImagePlugin.PngInfo()).add_text("workflow", "x" * 2 * 10**6, zip=True)
    for content in (with_("PNG", pnginfo=workflow), *(with_(f, exif=b"nonsense") for f in ("PNG", "WEBP"))):
        assert clean(content)


def test_a_colour_profile_is_applied():
    # The same profile with its red and blue primaries exchanged.
    swapped = SRGB.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    for format in ("PNG", "JPEG"):
        assert (
            np.abs(pixels(clean(picture((200, 30, 30), format, icc_profile=swapped))) - (30, 30, 200)).max()
            < 4
        )


def test_transparency_is_white_and_sixteen_bits_keep_their_greys():
    assert pixels(clean(saved(Image.new("RGBA", (4, 4), (9, 9, 9, 0)), "PNG"))).min() == 255
    assert set(pixels(clean(saved(Image.new("I;16", (4, 4), 257 * 100), "PNG"))).flat) == {100}
    assert (
        np.abs(pixels(clean(saved(PHOTO.convert("CMYK"), "JPEG", quality=95))) - np.asarray(PHOTO)).mean() < 4
    )


def test_jpegs_stay_jpegs_unless_that_would_tell_an_image_or_a_column_apart():
    low, high, png = (
        images.make_of(c) for c in (saved(PHOTO, "JPEG"), saved(PHOTO, "JPEG", quality=95), picture())
    )
    assert images.common_form([{low, high}]) == images.common_form([{low}, {low}]) == "jpg"
    assert images.common_form([{low, png}]) == images.common_form([{low}, {high}]) == "webp"


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (png_header(9000, 9000), "million pixels"),
        (png_header(100_000, 100_000), "million pixels"),
        (saved(PHOTO, "JPEG")[:1500], "damaged"),
        (b"<svg onload='alert(1)'/>", "no image"),
        (saved(PHOTO, "GIF", save_all=True, append_images=[PHOTO.rotate(90)]), "animation"),
    ],
    ids=range(5),
)
def test_an_image_that_cannot_be_shown_is_refused_at_once(content, why):
    start = time.process_time()
    with pytest.raises(Unusable, match=why):
        clean(content)
    assert time.process_time() - start < 0.5


def test_a_damaged_file_is_refused_or_comes_out_whole():
    draw = random.Random(0)
    for content in [saved(PHOTO, "JPEG"), saved(PHOTO, "PNG"), sound(), sound(format="FLAC")] * 40:
        damaged = bytearray(content[: draw.randrange(20, 2 * len(content))])
        for _ in range(3):
            damaged[draw.randrange(min(len(damaged), 700))] = draw.choice([0, 255, draw.randrange(256)])
        try:
            if content.startswith((b"RIFF", b"fLaC")):
                assert len(soundfile.read(io.BytesIO(audio.cleaned(bytes(damaged), None)[0]))[0])
            else:
                assert pixels(clean(bytes(damaged))).size
        except Unusable:
            pass


@pytest.mark.parametrize(
    ("format", "subtype", "error"),
    [
        ("WAV", "PCM_16", 0),
        ("FLAC", "PCM_24", 0),
        ("AIFF", None, 0),
        ("WAV", "FLOAT", 2**-23),
        ("MP3", None, 2**-15),
        ("OGG", None, 2**-15),
    ],
)
def test_a_sound_keeps_its_samples_and_nothing_else(format, subtype, error):
    content = sound(np.random.default_rng(0).uniform(-0.3, 0.3, (4000, 2)), 16_000, format, subtype)
    cleaned, ending = audio.cleaned(content, None)
    (before, _), (after, rate) = (soundfile.read(io.BytesIO(each)) for each in (content, cleaned))
    assert b"secret" in content and b"secret" not in cleaned
    assert (ending, rate) == ("flac", 16_000) and np.abs(before - after).max() <= error


def test_a_telephones_recording_and_a_padded_mp3_are_read():
    def length(content):
        return len(soundfile.read(io.BytesIO(audio.cleaned(content, None)[0]))[0])

    assert length(sound(subtype="GSM610")) >= 1600
    soundfile.write(mp3 := io.BytesIO(), np.zeros(4000), 8000, format="MP3")
    for start in (bytes(50), b"ID3\3\0\0\0\0\1\2" + b"x" * 130 + bytes(50)):
        assert length(start + mp3.getvalue()) == 4000
    tagged = mp3.getvalue() + b"TAG" + bytes(125)
    assert length(tagged) == 4000
    for joined in (mp3.getvalue() * 2, tagged * 2):
        with pytest.raises(Unusable, match="joined end to end"):
            length(joined)


def test_columns_that_are_sampled_differently_come_out_alike():
    def tone(rate):
        return 0.5 * np.sin(2 * np.pi * 7000 * np.arange(rate // 2) / rate)

    low, high = sound(tone(16_000), 16_000), sound(np.c_[tone(22_050), tone(22_050)], 22_050, subtype="FLOAT")
    makes = [{audio.make_of(low)}, {audio.make_of(high)}]
    assert audio.common_form([makes[0] | makes[1]]) is None
    first, second = (audio.cleaned(each, audio.common_form(makes))[0] for each in (low, high))
    assert audio.make_of(first) == audio.make_of(second) == (22_050, 2, 24)
    difference = soundfile.read(io.BytesIO(first))[0] - soundfile.read(io.BytesIO(second))[0]
    assert np.abs(difference[200:-200]).max() < 1e-4


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (sound(np.zeros(3000 * 31 * 60, "int16"), 3000, "FLAC"), "longer than 30 minutes"),
        (sound(np.zeros((10, 6))), "two channels"),
        (sound(np.zeros(0)), "no sound"),
        (b"<html>", "no audio"),
        (sound(rate=88_201), "FLAC cannot hold"),
        (sound(np.array([0.0, 9000.0, -9000.0]), subtype="FLOAT"), "far above full scale"),
    ],
    ids=range(6),
)
def test_a_sound_that_cannot_be_played_is_refused(content, why):
    with pytest.raises(Unusable, match=why):
        audio.cleaned(content, None)
