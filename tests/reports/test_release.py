"""What a release holds, what it must not, and how its folder is written."""

import io
import random
import tomllib
import zipfile

import polars as pl
import pytest
import yaml
from django.conf import settings
from django.core.management import CommandError

from annotation.imports.long_keys import stored_key
from annotation.models import Comment, Dataset, Item, Remark, Study
from annotation.studies.design import changed, checked, design_of
from annotation.studies.instructions import edit_instructions
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from console import releases
from jobs.models import Job
from reports.figures.distributions import Bin
from reports.release import writing
from reports.release.quotations import LEFT_OUT
from reports.release.survey import safe_bins
from tests.support.every_type import ANSWERS, QUESTIONS, answer_all, random_answers, rows
from tests.support.hub import load_datasets
from tests.support.media import media_study, no_files_left  # noqa: F401
from tests.support.studies import Visitor, apple, expert, pair_study, study_of, text_study

pytestmark = pytest.mark.django_db
SPANS = {
    "key": "names",
    "type": "spans",
    "prompt": "Mark",
    "field": "article",
    "options": ["Thing", "Number"],
}
MARKED = [{"start": 0, "end": 7, "label": "Thing"}]


@pytest.fixture
def release(turnout, tmp_path):
    """Releases a study, and returns what was printed, with the `folder`, its `rows` by item and its `card`."""

    def run(study, *flags):
        folder = tmp_path / "releases" / str(study)
        result = turnout("release", study, "--out", folder, *flags)
        found = {
            row["item"]: row | {"split": file.stem}
            for file in folder.glob("data/*")
            for row in pl.read_parquet(file).to_dicts()
        }
        return result | {"folder": folder, "rows": found, "card": (folder / "README.md").read_text()}

    return run


def everything_in(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return " ".join(
        str(pl.read_parquet(file).to_dicts()) if file.suffix == ".parquet" else file.read_text()
        for file in files
    )


def voted(items=4, labels=("RQ", "RQ", "IQ"), **design):
    study = text_study(items, **{"items_per_page": items, **design})
    for label in labels:
        Visitor(study).finish(label)
    return study


def every_type(count, name="every", **design):
    return study_of(
        rows(count), *QUESTIONS, SPANS, name=name, show=["article"], items_per_page=count, **design
    )


def test_datasets_opens_every_type_an_empty_split_and_media(release, tmp_path):
    study, draw = every_type(10), random.Random(0)
    for _ in range(3):
        answer_all(Visitor(study), lambda item: random_answers(draw) | {"names": draw.choice([MARKED, []])})
    # Its one item leaves two splits empty, and `faults` and `why` without any answer.
    answer_all(Visitor(every_type(1, "sparse")), ANSWERS | {"fluency": "2", "why": None, "names": []})
    images = media_study(tmp_path, name="images")
    answer_all(Visitor(images), {images.task.only.key: "A"})
    made = [
        release("every", "--licence", "CC BY 4.0"),
        release("sparse", "--license", "Ours: v2"),
        release("images"),
    ]
    schemas = [pl.read_parquet_schema(file) for each in made[:2] for file in each["folder"].glob("data/*")]
    assert len(schemas) == 6 and all(schema == schemas[0] for schema in schemas)
    full, sparse, pictured = load_datasets(tmp_path / "cache", *(each["folder"] for each in made))
    assert {name: len(split) for name, split in full.items()} == made[0]["splits"]
    assert made[0]["splits"] == {"train": 8, "validation": 1, "test": 1} and list(sparse) == ["train"]
    assert all(row | {"split": "test"} == made[0]["rows"][row["item"]] for row in full["test"])
    assert (sparse["train"][0]["faults"], sparse["train"][0]["faults_outcome"]) == (None, "not asked")
    paths = [
        cell for split in pictured.values() for row in split for cell in row.values() if "media/" in str(cell)
    ]
    assert len(paths) == 6 and all((made[2]["folder"] / path).is_file() for path in paths)
    licences = [yaml.safe_load(each["card"].split("---\n")[1]).get("license") for each in made]
    assert licences == ["cc-by-4.0", "other", None]


def test_each_type_has_a_final_and_a_soft_label(release):
    study = every_type(1)
    other = {
        "topic": "Food",
        "fluency": "1",
        "faults": ["Repeats"],
        "share": 10,
        "better": "tie",
        "names": [],
    }
    other |= {"order": ["title_3", "title_2", "title_1"], "why": None}
    for answers in (ANSWERS | {"names": MARKED}, ANSWERS | {"names": MARKED}, other):
        answer_all(Visitor(study), answers)
    [row] = release(study)["rows"].values()
    span = MARKED[0] | {"text": "Article"}
    assert {q.key: (row[q.key], row.get(f"{q.key}_soft")) for q in study.task.questions} == {
        "topic": ("Sport", [1 / 3, 2 / 3, 0]),
        "fluency": (0, [2 / 3, 1 / 3, 0]),
        "faults": (["Repeats", "Untrue"], [1, 0, 2 / 3]),
        "share": (30, [10, 40, 40]),
        "better": (
            "B",
            [{"B": 2 / 3, "tie": 1 / 3}.get(each, 0) for each in study.task.by_key["better"].labels()],
        ),
        "order": (ANSWERS["order"], [7 / 3, 8 / 3, 1]),
        "why": (["It rambles."] * 2, None),
        "names": ([span], [span | {"share": 2 / 3}]),
    }
    [odd] = [vote for vote in row["votes"] if vote["topic"] == "Food"]
    assert {key: odd[key] for key in other} == other | {"fluency": 1}


def test_it_names_nobody_and_holds_no_secret(release, turnout):
    questions = [QUESTIONS[0] | {"reference": "gold", "match": {"Munchies": "Food"}}]
    checks = [{"role": "gold", "fields": {"article": "Planted"}, "answers": {"topic": "Other"}}]
    table = [row | {"gold": "Munchies"} for row in rows(3)]
    design = {"show": ["article"], "consent": "I agree.", "completion_url": "https://panel.example/?cc=C0DE"}
    study = study_of(table, *questions, checks=checks, **design)
    turnout("import_votes", study, votes_file(study, "t0,Maria Lopez,Food", "t1,Maria Lopez,Sport"))
    worker, item = study.workers.get(), study.dataset.items.first()
    Remark.objects.create(worker=worker, item=item, text="Remarked")
    Comment.objects.create(study=study, item=item, worker=worker, text="Discussed")
    study.all_rulings.create(item=item, question="topic", answer="Sport", by="Professor", reason="Reasoned")
    made = release(study)
    whole = everything_in(made["folder"])
    secrets = ["Maria", worker.pseudonym, study.link, "Remarked", "Discussed", "Professor", "Reasoned"]
    assert not [
        each for each in [*secrets, "Hidden", "Apple", "Munchies", "Planted", "C0DE"] if each in whole
    ]
    assert [made["rows"]["t0"][f"topic{end}"] for end in ("", "_outcome", "_soft")] == [
        "Sport",
        "adjudicated",
        [1, 0, 0],
    ]
    assert set(made["rows"]) == {"t0", "t1"} and "1 item has no answer." in made["notes"]
    assert (
        checked(tomllib.loads((made["folder"] / "questions/round-1.toml").read_text())).questions[0].key
        == "topic"
    )
    assert release(study, "--column", "Secret")["rows"]["t0"]["secret"] == "Hidden 0"
    with pytest.raises(CommandError, match="known answers"):
        release(study, "--column", "gold")
    other = study_of(rows(1), QUESTIONS[0], name="other", show=["article"])
    turnout("import_votes", other, votes_file(other, "t0,Maria Lopez,Food"))
    assert release(other)["rows"]["t0"]["votes"][0]["worker"] not in whole


def votes_file(study, *lines):

    file = settings.TURNOUT_HOME / f"{study}.csv"
    file.write_text("\n".join(["item,worker,topic", *lines]))
    return file


def test_ties_discards_experts_and_simulated_votes_are_marked(release):
    study = voted(3, ("RQ", "IQ"), votes_per_item=2)
    expert(study).finish("RQ")
    first = study.all_votes.order_by("id").first()
    study.all_votes.filter(id=first.id).update(answers={"label": "I"})
    study.workers.filter(id=first.worker_id).update(simulated=True)
    made = release(study)
    assert sorted(row["label_outcome"] for row in made["rows"].values()) == ["discarded", "tie", "tie"]
    for row in made["rows"].values():
        assert (row["label"], row["label_votes"], row["simulated"]) == (None, 2, True)
        assert sorted((vote["expert"], vote["simulated"]) for vote in row["votes"]) == [
            (0, 0),
            (0, 1),
            (1, 0),
        ]
    for said in ("2 items are tied", "1 item was discarded", "is not closed", "which no person cast: 3"):
        assert said in made["card"]


def test_tied_ticks_and_spans_are_null_and_every_row_has_item(release):
    ticks = {"key": "Item", "type": "multi", "prompt": "Which?", "options": ["x", "y"]}
    study = study_of(rows(1), ticks, SPANS, QUESTIONS[-1], show=["article"], votes_per_item=2)
    for ticked, marked in ((["x"], MARKED), (["x", "y"], [])):
        answer_all(Visitor(study), {"Item": ticked, "names": marked, "why": None})
    row = release(study)["rows"]["t0"]
    assert [(row[key], row[f"{key}_outcome"]) for key in ("Item", "names", "why")] == [
        (None, "tie"),
        (None, "tie"),
        (None, "no votes"),
    ]


def test_a_later_round_gives_the_label_and_a_pilot_can_be_left_out(release):
    study = text_study(6, design_items=3, votes_per_item=1, items_per_page=3)
    worker = Visitor(study).finish("RQ")
    edit_instructions(study, "Look twice.")
    study = next_round(study, among=sorted(asked_items(study))[:1])
    study.workers.update(instructions_version=2)
    worker.reload().finish("IQ")
    made = release(study)
    [again] = [row for row in made["rows"].values() if row["label_round"] == 2]
    assert (len(made["rows"]), again["label"], again["label_soft"]) == (3, "IQ", [1, 0, 0])
    assert [(v["round"], v["instructions_version"], v["label"]) for v in again["votes"]] == [
        (1, 1, "RQ"),
        (2, 2, "IQ"),
    ]
    assert made["card"].count("drawn with the seed") == 1
    assert (made["folder"] / "instructions/version-2.md").read_text() == "Look twice."
    study.rounds.filter(number=1).update(in_final_labels=False)
    made = release(study)
    assert (made["items"], made["votes"]) == (1, 1) and "Round 1 is left out" in made["card"]
    study.rounds.update(in_final_labels=True)
    scale = {"key": "label", "type": "scale", "prompt": "How polite?", "options": [1, 2]}
    study = next_round(study, changed(design_of(study), questions=[scale]), asked_items(study))
    answer_all(worker.reload(), {"label": "2"})
    made = release(study)
    assert [row["label"] for row in made["rows"].values()] == [2] and "in another form" in made["card"]


def test_posts_are_released_as_ids_unless_the_researcher_says_otherwise(release):
    post = "Zebras never queue at the @ann post office on Sundays {}"
    instructions = (
        "Mark the things.\n\n> A quokka, reworded\nover two lines\n\n"
        "As in: ZEBRAS never queue at the @user post\noffice on Sundays.\n\nOr “Yaks?”, say.\n\nBe quick."
    )
    help_ = {"help": "Such as zebras never queue at the post"}
    table = [{"article": post.format(n)} for n in range(2)] + [{"article": "Yaks?"}]
    study = study_of(table, SPANS | help_, QUESTIONS[-1], show=["article"], instructions=instructions)
    Dataset.objects.update(source="posts")
    spans = [{"start": 0, "end": 4, "label": "Thing"}]
    answer_all(Visitor(study), {"names": spans, "why": "Zebras do queue"})
    made = release(study)
    whole = everything_in(made["folder"]).lower()
    assert not [word for word in ("zebr", "sunday", "yaks", "quokka", "two lines", "@ann") if word in whole]
    assert made["rows"]["t2"]["names"] == spans and made["text"] is False
    kept = (made["folder"] / "instructions/version-1.md").read_text().split("\n\n")
    assert kept == ["Mark the things.", LEFT_OUT, f"{LEFT_OUT}\n{LEFT_OUT}", LEFT_OUT, "Be quick."]
    assert release(study, "--with-text")["rows"]["t0"]["article"] == post.format(0)
    study.dataset.items.exclude(key="t2").update(thread="Zebras, a thread")
    assert [row["thread"] for _, row in sorted(release(study)["rows"].items())] == ["t0", "t0", ""]
    for text in (post.format(0), "斑马从不排队", post * 50):
        Item.objects.filter(id=study.dataset.items.earliest("id").id).update(
            key=stored_key(text), fields={"article": text}
        )
        with pytest.raises(CommandError, match="named by their texts"):
            release(study)


def test_a_pair_keeps_its_posts_ids_and_a_thread_stays_whole(release):
    Visitor(study := pair_study(4)).finish(apple)
    made = release(study, "--ids-only")
    assert (made["rows"]["p0"]["id_a"], made["splits"]["train"]) == ("apple-0", 4)
    assert not [word for word in ("Apple", "bees") if word in everything_in(made["folder"])]
    assert release(study)["rows"]["p0"]["thread_title"] == "I keep bees. AMA"


def test_splits_are_drawn_unless_the_datas_own_are_asked_for(release):
    study = voted(24, ["RQ"])
    with pytest.raises(CommandError, match="no splits of its own"):
        release(study, "--splits", "own")
    items = study.dataset.items
    items.update(split="train")
    items.filter(key__in=(own := {f"t{n}" for n in range(6)})).update(split="test")
    items.filter(key="t23").update(fields={"text": "question  22?"})
    made = release(study)
    assert made["splits"] == {"train": 19, "validation": 3, "test": 2} and "--splits own" in str(
        made["notes"]
    )
    assert {key for key, row in made["rows"].items() if row["source_split"] == "test"} == own
    made = release(study, "--splits", "own")
    assert made["splits"] == {"train": 16, "validation": 2, "test": 6} and "the data's own" in made["card"]
    assert {key for key, row in made["rows"].items() if row["split"] == "test"} == own
    for seed in range(3):
        made = release(study, "--splits", "50,25,25", "--seed", seed)
        assert made["splits"] == {"train": 12, "validation": 6, "test": 6}
        assert made["rows"]["t22"]["split"] == made["rows"]["t23"]["split"]
    for wrong in ("80,20", "80,10,20", "nan,0,0", "-10,100,10"):
        with pytest.raises(CommandError, match="add up to 100"):
            release(study, f"--splits={wrong}")


@pytest.mark.parametrize(
    ("counts", "people", "shown"),
    [
        ([6, 5, 0], 11, [6, 5]),
        ([20, 6, 1], 27, [20]),
        ([11, 1], 12, []),
        ([9, 8, 2], 12, []),
        ([7, 3, 3], 13, [7]),
    ],
)
def test_no_small_group_shows_or_follows_by_subtraction(counts, people, shown):
    assert [each.count for each in safe_bins([Bin("", "", count, {}) for count in counts], people)] == shown


def test_the_survey_of_three_is_withheld_and_that_of_twelve_is_counted(release, turnout):
    survey = [QUESTIONS[0] | {"key": "likes", "options": ["Knitting", "Chess"]}, QUESTIONS[-1]]
    # How many answer a follow-up would give away a count that is withheld.
    survey.append(survey[0] | {"key": "more", "prompt": "More?", "when": {"likes": ["Knitting", "Chess"]}})
    study = study_of(rows(1), QUESTIONS[0], show=["article"], survey_after=survey)
    for people, said in ((3, "Withheld, as fewer than 10"), (12, "Of 12 answers: Knitting: 6; Chess: 6.")):
        turnout("import_votes", study, votes_file(study, *(f"t0,p{n},Food" for n in range(people))))
        study.all_votes.update(status="counted")
        for n, worker in enumerate(study.workers.all()):
            answers = {"likes": ["Knitting", "Chess"][n % 2], "more": "Chess", "why": "I live on Elm Street"}
            worker.surveys = {"survey_after": {"answers": answers, "traces": {}}}
            worker.save()
        made = release(study)
        assert "**More?** Withheld" in made["card"]
        assert said in made["card"] and "Elm" not in everything_in(made["folder"])


def test_the_card_gives_the_pay_on_record_and_leaves_the_rest_blank(release):
    study = voted(labels=("RQ", "IQ"))
    assert "no record of payments to the annotators" in release(study)["card"]
    paid = study.workers.first()
    study.workers.filter(id=paid.id).update(crowd="prolific")
    listing = study.publications.create(crowd="prolific", reward=150, options={"pages": 2})
    listing.submissions.create(remote_id="5f00", worker=paid, status="approved", seconds=600)
    card = release(study)["card"]
    assert "was $1.50 for 2 pages. With bonuses, the median came to $9.00 an hour." in card
    assert "no record of payments to the other" in card and "Ethics review\n\n**[To fill in" in card


def test_a_folder_is_replaced_whole_and_only_if_it_is_an_untouched_release(release, turnout, monkeypatch):
    study = voted()
    Study.objects.update(consent="I agree.")
    folder = release(study)["folder"]

    def files():
        return {file: file.read_bytes() for file in folder.parent.rglob("*") if file.is_file()}

    before = files()
    assert folder / "consent.md" in before and release(study) and files() == before
    with monkeypatch.context() as patch:
        patch.setattr(writing, "_copy_media", lambda *_: open("/dev/full", "wb", 0).write(b"x"))  # noqa: SIM115, PTH123
        with pytest.raises(CommandError, match="No space"):
            release(study, "--splits", "50,25,25")
    assert files() == before and list(folder.parent.iterdir()) == [folder]
    Study.objects.update(consent="")
    assert release(study) and not (folder / "consent.md").exists()
    for name, problem in (("notes.txt", "was added"), ("README.md", "was changed")):
        (folder / name).write_text("Mine")
        with pytest.raises(CommandError, match=f"{name} {problem}"):
            release(study)
        assert (folder / name).read_text() == "Mine"
        (folder / name).unlink()
    with pytest.raises(CommandError, match="is no release"):
        turnout("release", study, "--out", folder.parent)
    with pytest.raises(CommandError, match="nothing to release yet"):
        release(text_study(name="empty"))
    assert list(folder.parent.iterdir()) == [folder]


def test_the_page_says_what_is_left_and_gives_a_zip(staff, researcher, monkeypatch):
    study = voted(3, ("RQ", "IQ"), votes_per_item=2)
    address, form = f"/studies/{study}/release/", {"text": "yes", "licence": "mit", "splits": "80,10,10"}
    assert all(said in staff.get(address).text for said in ("3 items are tied", "?question=label"))
    assert "add up to 100" in staff.post(address, form | {"splits": "1,2"}).text

    def card(reply):
        return zipfile.ZipFile(io.BytesIO(reply.getvalue())).read("study/README.md").decode()

    assert "license: mit" in (small := card(staff.post(address, form)))
    monkeypatch.setattr(releases, "ON_THE_SPOT", 2)
    assert staff.post(address, form).url == f"/jobs/{Job.objects.get().id}/"
    ready = releases.release_job(**Job.objects.get().arguments, progress=lambda *_: None)["next"]
    assert "Your release is ready" in staff.get(ready).text
    assert card(staff.get(ready.replace("ready", "file"))) == small
    viewer = researcher("viewer", study="viewer")
    assert viewer.get(ready.replace("ready", "file")).status_code == 403
