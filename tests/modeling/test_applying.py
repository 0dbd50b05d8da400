import gzip

import numpy as np
import pytest

from annotation.models import Item
from errors import UserError
from jobs.models import Job
from jobs.queueing import wait_for
from modeling.models import Run
from modeling.vectors import word_vectors
from tests.modeling.planted import planted_texts
from tests.support.studies import text_study

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_run_labels_another_study_but_not_what_it_trained_on(turnout):
    seen = planted_texts().items.first().fields["text"]
    run = turnout("train", "planted", "--model", "svm")["run"]
    text_study(5, text="seriously {}?")
    Item.objects.filter(key="t0").update(fields={"text": f"@ada {seen.upper()} ?"})
    assert turnout("apply", run, "study")["items"] == 4
    pair = turnout("report", "study")["rater_pairs"][-1]
    assert (pair["second"], pair["agreement"]["value"], pair["agreement"]["n"]) == ("svm from planted", 1, 4)


def test_a_typed_question_shows_the_word_that_drove_each_model(turnout, staff):
    planted_texts()
    for model in ("svm", "logreg"):
        turnout("train", "planted", "--model", model)
    page = staff.post("/datasets/planted/try/", {"text": "cake seriously <b>"}).url
    views = wait_for(Job.objects.get(kind="explain"))["views"]
    assert [(view["label"], view["words"][1]) for view in views] == [("RQ", ["seriously", 1])] * 2
    assert 'h5">seriously' in staff.get(page).text and "&lt;b&gt;" in staff.get(page).text
    Run.objects.update(curve=[{"seen": 10, "loss": 0.5}, {"seen": 20, "loss": 0.25}])
    assert staff.get("/datasets/planted/models/").text.count('points="50.0,0.0 100.0,50.0"') == 2


def test_vectors_read_alike_from_each_format_with_zeros_for_unknown_words(tmp_path):
    binary = b"2 2\n" + b"".join(
        word + b" " + np.float32(row).tobytes() + b"\n" for word, row in ((b"cat", [1, 2]), (b"Dog", [3, 4]))
    )
    files = {
        "glove.txt": b"cat 1 2\nDog 3 4\n",
        "w2v.vec": b"2 2\ncat 1 2\nDog 3 4\n",
        "w2v.bin.gz": gzip.compress(binary),
        "cut.bin": binary[:-6],
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for name in list(files)[:3]:
        assert word_vectors(["Cat", "Dog", "emu"], str(tmp_path / name), 300).tolist() == [
            [1, 2],
            [3, 4],
            [0, 0],
        ]
    with pytest.raises(UserError, match="not a whole file"):
        word_vectors(["cat"], str(tmp_path / "cut.bin"), 300)
