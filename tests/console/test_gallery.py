"""What is offered to start from, for which data."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Dataset
from annotation.studies.editing import create_study
from annotation.studies.study_file import read_study_file
from console.builder.gallery import GALLERY, starts_for
from jobs.models import Job
from jobs.queueing import wait_for
from tests.support.forms import Tab
from tests.support.studies import dataset_of, pair_study, text_study

pytestmark = pytest.mark.django_db

FOR_A_TEXT = ["classify", "tag", "rate", "mark", "rewrite"]
# Each is longer than any text, as a guess by length would like.
TELLING = dict.fromkeys(
    ["id", "prompt_id", "system", "model_1", "model_2", "gold_answer", "label", "winner"], "Secret words " * 9
)


def dataset(*columns, **cells):
    row = {column: f"Some words of {column}" for column in columns} | cells | TELLING
    return dataset_of("data", [row] * 2)


@pytest.mark.parametrize("path", sorted(GALLERY.glob("*.toml")), ids=lambda path: path.stem)
def test_each_is_a_study_file(path):
    assert read_study_file(path.read_text(), path.name).design.instructions


@pytest.mark.parametrize(
    ("columns", "first", "shown"),
    [
        (["instruction", "response_1", "response_2"], "compare", None),
        (["prompt", "answer_a", "answer_b"], "compare", None),
        (["prompt", "chosen", "rejected"], "compare", None),
        (["question", "output1", "output2", "output3"], "rank", None),
        (["prompt", "output"], "classify", None),
        (["sentence1", "sentence2"], "classify", None),
        (["question", "answer"], "classify", ["question"]),
    ],
)
def test_the_likeliest_stands_first_and_none_shows_a_label_a_system_or_an_id(columns, first, shown):
    starts = starts_for(data := dataset(*columns))
    assert next(iter(starts)) == first and starts[first].design.columns == (shown or columns)
    assert ("rank" in starts) == (first == "rank") and not {"ama", "tweets"} & set(starts)
    for name, start in starts.items():
        assert set(create_study(name, data, start.design).task.columns) <= set(columns)


def test_formats_and_systems_are_guessed():
    chat = json.dumps([{"role": "user", "content": "Hello"}])
    design = starts_for(dataset("response_1", prompt=chat, response_2="It is **so**."))["compare"].design
    assert (design.show[0].format, design.only.format, design.only.ids) == (
        "chat",
        "markdown",
        ["model_1", "model_2"],
    )


def test_presets_are_for_data_that_fits_and_known_labels_are_the_options():
    assert list(starts_for(pair_study().dataset)) == ["ama", "compare"]
    assert list(starts_for(text_study().dataset)) == [*FOR_A_TEXT, "tweets"]
    starts = starts_for(
        dataset_of("plain", [{"text": "Fine"}] * 2, ["pos", "neg"], text="text", label="label")
    )
    assert list(starts) == FOR_A_TEXT and list(starts["classify"].design.only.labels()) == ["neg", "pos"]


@pytest.mark.django_db(transaction=True)
def test_a_table_is_uploaded_without_a_text_column(staff):
    file = SimpleUploadedFile("three.csv", b"prompt,output_1,output_2,output_3\nSay hello,Hi,Hello,Hey\n")
    Tab(staff, staff.post("/new/", {"files": file}).url).press("Import")
    wait_for(Job.objects.latest("id"))
    made = Dataset.objects.get()
    assert (
        not made.columns.text and len(made.items.get().fields) == 4 and next(iter(starts_for(made))) == "rank"
    )
