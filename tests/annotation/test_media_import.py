"""Finding the files that a table names, and keeping them for as long as their dataset."""

import shutil
import subprocess
import sys
import zipfile
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone
from PIL import Image

from annotation.datasets.from_table import draft_dataset, import_items
from annotation.media.folders import folder_of, root
from annotation.models import Dataset
from errors import UserError
from operations.doctor import examine
from operations.lifecycle import delete_dataset, delete_study
from tests.support.media import BLUE, RED, media_study, picture, sound, two_systems, write

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def found(tmp_path, cells, names):
    """What each cell leads to among these files: a path, or why there is none."""
    files = write(tmp_path / "media", dict.fromkeys(names, picture()))
    table = write(tmp_path, {"t.csv": "id,image\n" + "".join(f"{n},{c}\n" for n, c in enumerate(cells))})
    sources = draft_dataset([table / "t.csv", files], {}).sources.values()
    return [each["image"].problem or each["image"].name.removeprefix("media/") for each in sources]


def test_a_folder_or_a_zip_beside_the_table_or_with_it_gives_the_same_dataset(turnout, tmp_path):
    files = two_systems(3)
    folder, images = write(tmp_path / "all", files), {n: c for n, c in files.items() if n != "table.csv"}
    ways = [
        [folder],
        [folder / "table.csv", folder / "red", folder / "blue"],
        [
            folder / "table.csv",
            zipped(tmp_path / "i.zip", images | {"red/notes.txt": "x", "__MACOSX/._a.png": "x"}),
        ],
        [zipped(tmp_path / "both.zip", {f"export\\{name}": content for name, content in files.items()})],
    ]
    for paths in ways:
        result = turnout("import_items", "colours", *paths)
        assert result["items"] == 3 and result["media"] == {"sys_red": "image", "sys_blue": "image"}
    [stored] = root().iterdir()
    assert len(list(stored.iterdir())) == 6 and not any(b"secret" in f.read_bytes() for f in stored.iterdir())

    write(folder, {"red/secret1.png": picture(BLUE)})
    with pytest.raises(CommandError, match="already holds other data"):
        turnout("import_items", "colours", folder)
    assert list(root().iterdir()) == [stored]


def test_cells_find_their_files_however_they_are_spelled(tmp_path):
    names = ["a/one.png", "a/Two.PNG", "b/two.png", "b/caf\u00e9.png", "top.png", "small/top.png"]
    cells = [
        "one.png",
        "A\\ONE.png",
        "./a/two.png",
        "two.png",
        "cafe\u0301.png",
        "top.png",
        "media/b/two.png",
    ]
    assert found(tmp_path, cells, names) == [names[n] for n in (0, 0, 1, 2, 3, 4, 2)]


def test_a_table_from_another_machine_finds_its_files_but_never_another_systems(tmp_path):
    cells = [f"C:\\runs\\{name}" for name in ("a\\1.png", "b\\1.png", "b\\2.png")]
    assert found(tmp_path, cells, ["a/1.png", "b/2.png"]) == ["a/1.png", "is not among the files", "b/2.png"]


def test_a_name_that_fits_two_files_is_asked_about(tmp_path):
    with pytest.raises(UserError, match=r"row 2: 1.png could be media/a/1.png or media/b/1.png. Which"):
        found(tmp_path, ["1.png"], ["a/1.png", "b/1.png"])


def test_nothing_outside_what_was_given_is_read(tmp_path):
    outside = write(tmp_path, {"outside.png": picture()}) / "outside.png"
    (tmp_path / "media").mkdir()
    (tmp_path / "media" / "link.png").symlink_to(outside)
    cells = ["1.png", "outside.png", "../outside.png", outside, "link.png", "https://example.org/1.png"]
    assert [why.split()[-1] for why in found(tmp_path, cells, ["1.png"])] == [
        *("1.png", "files", "files", "files", "folder", "fetched")
    ]


def test_files_that_cannot_be_shown_are_listed_and_their_rows_left_out(turnout, tmp_path):
    files = {"ok.png": picture(), "cut.png": picture()[:60], "a.svg": "<svg/>", "v.mp4": "x", "nil.png": ""}
    rows = "".join(f"{name},also{n}.png\n" for n, name in enumerate([*files, "gone.png"]))
    files |= {f"also{n}.png": picture((n, n, n)) for n in range(6)}
    result = turnout(
        "import_items", "some", write(tmp_path / "in", files | {"t.csv": "image,other\n" + rows})
    )
    why = {each["file"]: each["why"] for each in result["unusable_files"]}
    assert result["items"] == 1 and list(why) == ["a.svg", "v.mp4", "nil.png", "gone.png", "cut.png"]
    assert "scripts" in why["a.svg"] and "video" in why["v.mp4"] and "damaged" in why["cut.png"]
    assert all(name in " ".join(result["notes"]) for name in why)
    assert len(list(folder_of(Dataset.objects.get()).iterdir())) == 2


def test_a_hugging_face_folder_keeps_each_splits_files_apart(tmp_path):
    metadata = "file_name,label\n1.png,x\n2.png,y\n"
    files = {"train/1.png": picture(RED), "train/2.png": picture(RED), "test/1.png": picture(BLUE)}
    files |= {"train/metadata.csv": metadata, "test/metadata.csv": metadata, "README.md": "# Colours"}
    for name, given in (
        ("folder", write(tmp_path / "hub", files)),
        ("zip", zipped(tmp_path / "h.zip", files)),
    ):
        dataset = import_items(name, given)
        colours = [
            (item.split, Image.open(folder_of(dataset) / item.media["file_name"]).getpixel((0, 0)))
            for item in dataset.items.order_by("id")
        ]
        assert colours == [("test", BLUE), ("train", RED), ("train", RED)]


def test_media_alone_is_listed_with_its_folders(tmp_path):
    folder = write(tmp_path / "calls", {"train/cat/1.wav": sound(), "test/dog/1.wav": sound()})
    dataset = import_items("calls", folder, {"label": "folder"})
    assert dataset.columns.media == {"audio": "audio"}
    assert sorted(dataset.items.values_list("truth", "split")) == [("cat", "train"), ("dog", "test")]


def test_names_without_their_files_are_noted_and_files_without_names_refused(tmp_path):
    write(tmp_path, {"t.csv": "image\n1.png\n", "other/2.png": picture()})
    assert "did not come with the table" in import_items("plain", tmp_path / "t.csv").notes[0]
    with pytest.raises(UserError, match=r"No column of t.csv names the files .* other/2.png: it has 1.png"):
        import_items("none", [tmp_path / "t.csv", tmp_path / "other"])


def test_an_import_that_fails_or_is_only_a_check_leaves_no_file(turnout, tmp_path):
    def interrupted(share, step):
        if step == "Storing the dataset":
            assert list(root().glob("*/*"))
            raise KeyboardInterrupt

    folder = write(tmp_path / "in", two_systems(3))
    with pytest.raises(KeyboardInterrupt):
        import_items("colours", folder, progress=interrupted)
    with pytest.raises(UserError, match=r"No row has files that can be shown: .*1.png is damaged"):
        import_items("bad", write(tmp_path / "bad", {"1.png": "text"}))
    design = 'title = "T"\nshow = ["sys_red"]\nkind = "label"\nquestion = "Red?"\nlabels = ["Yes", "No"]\n'
    making = ["create_study", "s", "--file", write(tmp_path, {"s.toml": design}) / "s.toml", "--data", folder]
    assert turnout(*making, "--check")["items"] == 3
    assert not list(root().iterdir()) and not Dataset.with_unfinished.exists()

    turnout(*making)
    turnout("study_file", "s", "--out", tmp_path / "s.toml")
    write(folder, {"blue/secret2.png": picture(RED)})
    with pytest.raises(CommandError, match="differs from the one that this file was made on"):
        turnout(*making, "--dataset", "again")


def test_files_go_with_their_dataset_and_the_doctor_misses_them(tmp_path):
    kept, study = media_study(tmp_path, name="kept"), media_study(tmp_path)
    delete_study(study)
    assert examine()["ok"]
    delete_dataset(study.dataset)
    assert list(root().iterdir()) == [folder_of(kept.dataset)]
    (folder_of(kept.dataset) / kept.dataset.items.get(key="i1").media["sys_red"]).unlink()
    shutil.copytree(folder_of(kept.dataset), root() / "stray")
    found = examine()
    assert "kept: 1 of its items, such as i1, lack a file" in found["problems"][0]
    assert any("stray" in warning for warning in found["warnings"])


def test_the_doctor_names_the_files_of_a_killed_import_and_the_next_import_removes_them(tmp_path):
    killed = import_items("killed", write(tmp_path / "data", two_systems(1)))
    Dataset.objects.update(name="-1", storing_at=timezone.now() - timedelta(hours=1))
    assert any("cut off" in warning and killed.media_folder in warning for warning in examine()["warnings"])
    again = import_items("killed", tmp_path / "data")
    assert list(root().iterdir()) == [folder_of(again)]


def test_the_web_process_and_an_import_of_text_load_no_library_for_media():
    script = (
        "import sys, turnout.wsgi, turnout.urls, turnout.management.commands.create_study, console.uploading.storing;"
        "sys.exit(bool({'PIL', 'soundfile'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
