"""Small images and sounds, and studies of them. Every file's name, and its metadata, holds the word `secret`."""

import io
import re
import shutil
import zlib
from html import unescape

import numpy as np
import pytest
import soundfile
from django.test import Client
from PIL import Image, PngImagePlugin

from annotation.datasets.from_table import import_items
from annotation.media.folders import root
from annotation.studies.design import checked
from annotation.studies.editing import create_study

RED, BLUE = (200, 30, 30), (30, 30, 200)
COMPARE = {"key": "label", "type": "compare", "prompt": "Which is redder?", "fields": ["sys_red", "sys_blue"]}
CHOICE = {"key": "label", "type": "choice", "prompt": "Is it red?", "options": ["Yes", "No"]}


@pytest.fixture(autouse=True)
def no_files_left():
    """For a test module to import. The database is emptied after each test, and its files must go too."""
    yield
    shutil.rmtree(root(), ignore_errors=True)


def picture(colour=RED, format="PNG", size=(48, 32), **options):
    image, out = Image.new("RGB", size, colour), io.BytesIO()
    if format == "PNG":
        options["pnginfo"] = PngImagePlugin.PngInfo()
        options["pnginfo"].add_text("parameters", "secret")
    image.save(out, format, **options)
    return out.getvalue()


def sound(samples=None, rate=8000, format="WAV", subtype=None, seconds=0.2):
    if samples is None:
        samples = 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)
    out, channels = io.BytesIO(), samples.shape[1] if samples.ndim > 1 else 1
    with soundfile.SoundFile(out, "w", rate, channels, subtype, format=format) as file:
        file.title = file.artist = "secret"
        file.write(samples)
    return out.getvalue()


def png_header(width, height):
    """A PNG of a few bytes that says it is this large."""
    content = bytearray(picture())
    content[16:24] = width.to_bytes(4) + height.to_bytes(4)
    content[29:33] = zlib.crc32(content[12:29]).to_bytes(4)
    return bytes(content)


def write(folder, files):
    """Write each content under its path, and return the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def two_systems(count):
    """A table and its images. The green of each is ten times its row's number, from 0."""
    rows = [f"i{n},Prompt {n},red/secret{n}.png,blue/secret{n}.png,A square {n},A\n" for n in range(count)]
    return {
        "table.csv": "id,prompt,sys_red,sys_blue,about,winner\n" + "".join(rows),
        **{f"red/secret{n}.png": picture((200, 10 * n, 30)) for n in range(count)},
        **{f"blue/secret{n}.png": picture((30, 10 * n, 200)) for n in range(count)},
    }


def media_study(folder, *questions, count=3, name="study", **design):
    dataset = import_items(name, write(folder / name, two_systems(count)))
    settings = {"title": "Colours", "show": ["prompt"], "questions": list(questions) or [COMPARE], **design}
    return create_study(name, dataset, checked(settings))


def shown_in(html):
    """The addresses of a page's files, in order."""
    return list(map(unescape, re.findall(r'<(?:img|audio) src="(/(?:m|hit|datasets|uploads)/[^"]+)"', html)))


def ahead_in(html):
    return "".join(re.findall(r'data-ahead="([^"]*)"', html)).split()


def fetch(address, client=None, **headers):
    reply = (client or Client()).get(address, headers=headers)
    reply.body = b"".join(reply.streaming_content) if reply.streaming else reply.content
    return reply


def statuses_of(addresses):
    return {fetch(address).status_code for address in addresses}


def colour_at(address, client=None):
    return Image.open(io.BytesIO(fetch(address, client).body)).convert("RGB").getpixel((0, 0))
