"""Images in the console: a folder's upload, a study file that comes with them, and the builder."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.datasets.fingerprints import for_study_file
from annotation.datasets.from_table import import_items
from annotation.models import Study
from annotation.studies.study_file import write_study_file
from console.builder.gallery import starts_for
from console.uploading import kept
from tests.console.uploading import store, words
from tests.support.forms import Tab
from tests.support.media import (
    CHOICE,
    fetch,
    media_study,
    no_files_left,  # noqa: F401
    picture,
    shown_in,
    sound,
    two_systems,
    write,
)

pytestmark = pytest.mark.django_db


def send(staff, files, cut=0):
    """As the page's script sends a folder."""
    contents = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    listing = json.dumps([[name, len(content) + cut] for name, content in contents.items()])
    folder = SimpleUploadedFile("folder", b"".join([listing.encode(), b"\n", *contents.values()]))
    return Tab(staff, "/new/").press("Continue", folder=folder)


@pytest.mark.parametrize(
    ("name", "cut", "said"),
    [
        ("../up.png", 0, "cannot be the name"),
        ("/up.png", 0, "cannot be the name"),
        ("a.png", 1, "arrive whole"),
    ],
)
def test_a_folder_that_is_not_as_a_browser_sends_it_leaves_nothing(
    staff, settings, tmp_path, name, cut, said
):
    settings.MEDIA_ROOT = tmp_path
    assert said in words(send(staff, {name: picture()}, cut))
    assert not list(kept.folder_named("").iterdir())


def test_the_preview_asks_about_a_name_and_shows_files_only_to_their_sender(staff, researcher):
    files = {"a/1.png": picture(), "b/1.png": b"<script>alert(1)</script>"}
    assert "Which is meant?" in words(send(staff, files | {"t.csv": "image\n1.png\n"}))
    [address] = shown_in(send(staff, files | {"t.csv": "image\nb/1.png\n"}).text)
    reply = fetch(address, staff)
    assert reply["Content-Type"] == "image/png" and reply["Content-Security-Policy"].startswith("sandbox")
    assert fetch(address, researcher("other")).status_code == 404


def test_a_study_file_comes_with_its_images_and_the_builder_keeps_their_settings(staff, tmp_path):
    show = [{"column": "sys_red", "alt": "about", "optional": True}]
    study = media_study(tmp_path, CHOICE, show=show)
    store(send(staff, two_systems(3) | {"again.toml": write_study_file(study)}), "Make a draft")
    again = Study.objects.get(name="again")
    assert for_study_file(again.dataset) == for_study_file(study.dataset)
    Tab(staff, "/studies/again/settings/").press("Save", title="Another")
    again.refresh_from_db()
    assert again.title == "Another" and again.task == study.task


@pytest.mark.parametrize(
    ("table", "first", "shown"),
    [
        ("input,dalle,flux\n1.png,1.png,1.png", "compare_images", ["input", "dalle", "flux"]),
        ("prompt,a,b,c\nA red one,1.png,1.png,1.png", "rank", ["prompt", "a", "b", "c"]),
        ("clip,transcript\n1.wav,Hello there", "classify", ["clip"]),
        (
            "image,question,answer_a,answer_b\n1.png,What is it?,Red,Blue",
            "compare",
            ["image", "question", "answer_a", "answer_b"],
        ),
    ],
)
def test_the_gallery_starts_from_the_media(tmp_path, table, first, shown):
    dataset = import_items("d", write(tmp_path, {"t.csv": table, "1.png": picture(), "1.wav": sound()}))
    name, start = next(iter(starts_for(dataset).items()))
    assert (name, start.design.columns) == (first, shown)
