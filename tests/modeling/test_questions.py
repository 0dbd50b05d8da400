"""Models on studies that ask any questions."""

import json
import random

import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.models import Item
from jobs.models import Job
from jobs.queueing import wait_for
from modeling.inputs import inputs_of_question
from modeling.llm import backends
from modeling.models import Prediction, Run
from tests.modeling.planted import FILLER
from tests.support.browser import PHONE, assert_accessible
from tests.support.every_type import QUESTIONS, answer_all, every_type_study
from tests.support.studies import Visitor, dataset_of, pair_study, study_of, text_study

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def prompts(monkeypatch):
    """What a model was asked. It prefers Berry, and finds item 0 fluent."""
    asked = []

    def letter(prompt, text):
        return next((line[0] for line in prompt.splitlines() if line[1:].startswith(f". {text}")), "A")

    def ask(prompt, is_long):
        asked.append(prompt)
        replies = {
            "Why?": "<think>Hm.</think>\nIt rambles.",
            "Rank the titles": ", ".join(letter(prompt, text) for text in ("Blue", "Red", "Green")),
            "Which is better?": letter(prompt, "Berry"),
            "How much is true?": "40",
            "What is wrong?": "A, C",
            "How fluent?": "C" if "Article 0" in prompt else "A",
        }
        return next((reply for words, reply in replies.items() if f"\n\n{words}" in prompt), "B")

    monkeypatch.setattr(backends, "over_http", lambda endpoint, model: ask)
    return asked


def rate(turnout, name, *flags):
    return turnout("rate", name, "--model", "m", "--endpoint", "http://127.0.0.1/v1", *flags)


def predicted(key):
    return dict(Prediction.objects.filter(item__key=key).values_list("question", "label"))


def test_a_language_model_answers_every_type_and_sees_no_hidden_column(turnout, prompts):
    every_type_study(2)
    result = rate(turnout, "study")
    assert (result["items"], result["answers"], result["calls"]) == (2, 13, 15)
    assert predicted("t1") == {
        **{"topic": "Sport", "fluency": "0", "better": "B", "share": "40", "why": '"It rambles."'},
        **{"faults": '["Repeats", "Untrue"]', "order": '["title_3", "title_1", "title_2"]'},
    }
    assert "faults" not in predicted("t0")
    assert not any(word in prompt for prompt in prompts for word in ("Hidden", "secret", "theirs", "title_1"))
    assert "- Which is better? Berry 1" in prompts[-1] and "Apple 1" in prompts[-1]


def test_one_question_is_rated_after_those_that_it_depends_on(turnout, prompts):
    every_type_study(2)
    assert rate(turnout, "study", "--question", "faults")["calls"] == 3
    assert (predicted("t0"), list(predicted("t1"))) == ({}, ["faults"])


def test_of_a_chat_only_its_messages_are_sent(turnout, prompts):
    chat = json.dumps([{"role": "assistant", "content": "Berry", "model": "Hidden"}])
    study_of(
        [{"ours": chat.replace("Berry", "Apple"), "theirs": chat}],
        QUESTIONS[4] | {"as": "chat"},
        QUESTIONS[6],
    )
    rate(turnout, "study")
    assert len(prompts) == 3 and not any("Hidden" in prompt for prompt in prompts)


def test_the_prompts_of_the_papers_studies_are_those_whose_replies_were_cached(turnout, prompts):
    texts, pairs = text_study(1, instructions="Read."), pair_study(1, instructions="Read.")
    rate(turnout, "study"), rate(turnout, "pairs")
    end = "\n\nReply with the letter of your choice, and nothing else."
    assert prompts[0] == (
        f"Read.\n\n---\n\nPrior tweet: Prior 0\n\nText: Question 0?\n\n{texts.task.only.prompt}\n\n"
        "A. Information-seeking It wants an answer to what it literally asks.\n"
        "B. Rhetorical It makes a point, a joke or a suggestion.\n"
        f"C. Incomprehensible It is not in English, or cannot be understood.{end}"
    )
    start = f"Read.\n\n---\n\nThread: I keep bees. AMA\n\nAsk u/user too.\n\n{pairs.task.only.prompt}\n\n"
    assert prompts[1:] == [f"{start}A. Apple 0?\nB. Berry 0?{end}", f"{start}A. Berry 0?\nB. Apple 0?{end}"]


def planted_study(count=40, name="study"):
    """A word in `summary` gives the topic away, and so does the hidden column. Good answers say "kindly"."""
    draw, rows = random.Random(0), []
    for n in range(count):
        topic, texts = ["Food", "Sport"][n % 2], [f"kindly {n}", f"rudely {n}"]
        better = draw.choice("AB")
        ours, theirs = texts if better == "A" else texts[::-1]
        summary = f"{' '.join(draw.sample(FILLER, 3))} {['soup', 'goal'][n % 2]} n{n}"
        rows.append({"article": f"Article {n}", "summary": summary, "known": topic, "winner": better})
        rows[-1] |= {"ours": ours, "theirs": theirs}
    questions = QUESTIONS[0] | {"reference": "known"}, QUESTIONS[4], QUESTIONS[6]
    return study_of(rows, *questions, name=name, show=["article", "summary"], votes_per_item=1)


def test_a_model_learns_a_reference_from_the_shown_fields(turnout, tmp_path):
    study = planted_study()
    inputs = inputs_of_question(study, study.task.question("topic"))
    assert (inputs.texts, inputs.prior) == (["summary"], ["article"])
    trained = turnout("train", "study", "--model", "logreg", "--study", "study", "--question", "topic")
    assert trained["metrics"]["accuracy"] == 1 and predicted("t1") == {"topic": "Sport"}
    assert Run.objects.get().study == study
    (tmp_path / "new.csv").write_text("article,summary\nx,a late goal\n")
    turnout("predict", trained["run"], tmp_path / "new.csv", "--out", tmp_path / "out.csv")
    assert "1,Sport" in (tmp_path / "out.csv").read_text()
    planted_study(44, "other")
    assert turnout("apply", trained["run"], "other")["items"] == 4 and predicted("t43") == {"topic": "Sport"}


def test_a_model_learns_the_crowds_choice_between_any_two_columns(turnout, staff):
    study = planted_study()
    answer_all(Visitor(study), lambda item: {"topic": "Food", "better": item.fields["winner"]})
    page = staff.get("/datasets/study/models/").text
    assert (
        'value="study/better"' in page and 'name="learn"><optgroup' in page and "paper's tables" not in page
    )
    staff.post(reverse("train", args=["study"]), {"model": "logreg", "learn": "study/better"})
    assert wait_for(Job.objects.get(kind="train"))["metrics"]["pair_accuracy"] == 1
    assert all(predicted(item.key) == {"better": item.fields["winner"]} for item in Item.objects.all())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "--study STUDY --question KEY"),
        (("--question", "topic"), "with --study"),
        (("--study", "study"), "several questions"),
        (("--study", "study", "--question", "why"), "not one label"),
        (("--study", "study", "--question", "better"), "no answers to better"),
    ],
)
def test_training_says_what_it_needs(turnout, flags, message):
    planted_study(4)
    with pytest.raises(CommandError, match=message):
        turnout("train", "study", "--model", "svm", *flags)


def test_the_papers_tables_are_offered_only_for_data_like_theirs(staff):
    pair_study(), text_study()
    Item.objects.filter(key="t0").update(truth="IQ")
    dataset_of("reviews", [{"text": "x"}] * 2, ["good", "bad"], text="text")
    pages = [staff.get(f"/datasets/{name}/models/").text for name in ("pairs", "study", "reviews")]
    assert ["paper's tables" in page for page in pages] == [True, True, False]


def test_the_page_fits_a_phone(turnout, console):
    planted_study()
    turnout("train", "study", "--model", "svm", "--study", "study", "--question", "topic")
    page = console(viewport=PHONE)
    page.goto("/datasets/study/models/")
    assert_accessible(page)
