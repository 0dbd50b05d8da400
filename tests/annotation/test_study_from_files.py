"""A study file and its data make the study again, or say what differs."""

import json
import re
import shlex
import tomllib

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError

from annotation.datasets.from_table import import_items
from annotation.models import Dataset, Item, Study
from annotation.studies.design import design_of
from annotation.studies.from_files import dataset_for
from annotation.studies.study_file import read_study_file
from errors import UserError
from jobs.current_user import as_user
from tabular.writing import Sheet, write_table

DESIGN = 'title = "T"\nitems = 8\nitems_per_page = 2\nseed = 3\n'
QUESTION = '[[questions]]\nkey = "q"\ntype = "choice"\nprompt = "Well?"\noptions = ["Yes", "No"]\n'
HEADER = ["id", "prior", "text", "label", "stars", "sure"]
ROWS = [
    [f"r{n}", f"Shop {n % 3}", f"The lamp came on day {n}", f"secret{n % 2}", n / 2, True] for n in range(12)
]
# The console names every role, and shows a prior as any other context.
BROWSER = {"id": "id", "text": "text", "label": "label"} | dict.fromkeys(
    ["other", "prior", "split", "thread"], ""
)


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def csv(tmp_path):
    def write(rows=ROWS, header=HEADER, name="items.csv", above=""):
        (tmp_path / name).write_text(
            above + "".join(",".join(map(str, row)) + "\n" for row in [header, *rows])
        )
        return name

    return write


@pytest.fixture
def file_of(turnout, tmp_path):
    """Makes the study `first` on a dataset, and writes its file."""

    def write(dataset, preset=None):
        (tmp_path / "design.toml").write_text(DESIGN + QUESTION)
        source = ["--preset", preset] if preset else ["--file", "design.toml"]
        turnout("create_study", "first", "--dataset", dataset, *source)
        turnout("study_file", "first", "--out", "study.toml")
        return (tmp_path / "study.toml").read_text()

    return write


def assert_twins():
    def pages(study):
        keys = dict(Item.objects.values_list("id", "key"))
        return [[keys[item] for item in page.item_ids] for page in study.pages.order_by("ticket")]

    first, second = Study.objects.order_by("id")
    assert first.dataset != second.dataset
    assert pages(first) == pages(second) and design_of(first) == design_of(second)


def again(turnout, *flags):
    return turnout("create_study", "second", "--file", "study.toml", *flags)


def test_a_file_and_its_data_make_the_study_again(turnout, csv, file_of):
    data = csv(header=["Ref", "Shop", "Review", "Gold", "label", "sure"], above="Our reviews\n")
    flags = "--id ref --text review --context Shop --label gold --skip-rows 4"
    turnout("import_items", "d", data, *flags.split())
    text = file_of("d")
    assert (
        tomllib.loads(text)["reading"].items() >= {"files": [data], "header": "2", "skip_rows": "4"}.items()
    )
    assert not re.search("secret|lamp|Shop 1|r11", text)
    assert again(turnout, "--data", data, "--dataset", "e")["reading"]["label"] == "gold"
    assert_twins()


def test_the_browsers_import_and_the_commands_are_the_same_data(turnout, csv, file_of):
    import_items("browser", csv(), BROWSER, ["prior"])
    file_of("browser")
    turnout("import_items", "command", csv())
    again(turnout, "--dataset", "command")
    assert_twins()


def test_a_workbook_is_the_same_data_as_its_csv(turnout, csv, file_of, tmp_path):
    turnout("import_items", "d", csv(above="Our reviews\n"))
    file_of("d")
    write_table(Sheet(HEADER, ROWS), tmp_path / "items.xlsx")
    assert again(turnout, "--data", "items.xlsx", "--dataset", "e")["reading"]["header"] == "1"
    assert_twins()


def test_the_same_import_is_recognised_whether_its_roles_are_named_or_not(turnout, csv):
    turnout("import_items", "d", csv())
    turnout("import_items", "d", csv(), "--text", "Text", "--id", "id", "--header", "1")
    with pytest.raises(CommandError, match="already holds other data"):
        turnout("import_items", "d", csv(), "--thread", "stars")


@pytest.mark.parametrize(
    ("rows", "header", "flags", "difference"),
    [
        (ROWS, HEADER, "--label none", "its label is none, not the column label"),
        (ROWS, HEADER, "--number-rows", "its id is none, not the column id"),
        (ROWS, HEADER, "--context stars", "its context is prior and stars, not prior"),
        (ROWS[1:], HEADER, "", "it has 11 items, not 12"),
        (ROWS, [*HEADER[:-1], "firm"], "", "it lacks the column sure; it also has the column firm"),
        (ROWS[::-1], HEADER, "", "the items differ in their content or their order"),
    ],
)
def test_other_data_is_told_what_differs_and_how_to_import_it(
    turnout, csv, file_of, rows, header, flags, difference
):
    turnout("import_items", "d", csv())
    file_of("d")
    turnout("import_items", "other", csv(rows, header, "other.csv"), *flags.split())
    with pytest.raises(CommandError, match=difference) as refused:
        again(turnout, "--dataset", "other")
    turnout(*shlex.split(re.search("`turnout (.*?)`", str(refused.value))[1]))
    again(turnout, "--dataset", "NAME")
    assert_twins()


def test_nothing_is_stored_of_other_data_or_for_a_check(turnout, csv, file_of):
    turnout("import_items", "d", csv())
    file_of("d")
    with pytest.raises(CommandError, match="11 items, not 12"):
        again(turnout, "--data", csv(ROWS[1:], name="few.csv"), "--dataset", "e")
    assert again(turnout, "--data", csv(), "--dataset", "e", "--check")["items"] == 8
    assert again(turnout, "--data", csv())["dataset"] == Dataset.objects.get().name


def test_nobody_is_handed_anothers_dataset(turnout, csv, file_of):
    turnout("import_items", "d", csv())
    source, user = read_study_file(file_of("d"), "study.toml"), User.objects.create_user("ann", is_staff=True)
    with as_user(user.id):
        with pytest.raises(UserError, match="The name d is taken"):
            dataset_for(source, [csv()], "d")
        own = dataset_for(source, [csv()], "mine")
        assert (own.name, own.owner) == ("mine", user) and dataset_for(source, [csv()], "mine") == own


def test_without_its_fingerprint_a_file_skips_no_rows_of_other_data(turnout, csv, file_of, tmp_path):
    turnout("import_items", "d", csv(), "--skip-rows", "3")
    (tmp_path / "study.toml").write_text(re.sub("fingerprint.*", "", file_of("d")))
    again(turnout, "--data", csv(name="next.csv"), "--dataset", "e")
    assert Dataset.objects.get(name="e").item_count == 12


def test_a_corpus_is_imported_again_with_its_settings(turnout, file_of, tmp_path):
    tweets = [{"id_str": str(n), "full_text": f"Why on day {n}?", "lang": "en"} for n in range(1, 9)]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, tweets)))
    turnout("import_tweets", "d", "t.jsonl", "--min-words", "2", "--keep-without-prior")
    file_of("d", "tweets")
    turnout("import_tweets", "other", "t.jsonl", "--min-words", "3", "--keep-without-prior")
    with pytest.raises(
        CommandError, match=r"its min_words is 3, not 2.*import_tweets NAME t\.jsonl .*--min-words 2"
    ):
        again(turnout, "--dataset", "other")
    again(turnout, "--data", "t.jsonl", "--dataset", "e")
    assert_twins()


def test_amas_are_imported_again_with_their_columns(turnout, csv, file_of):
    data = csv([["t", f"Why {n}?", n % 2] for n in range(8)], ["thread_id", "question", "replied"])
    turnout("import_reddit", "d", data, "--answered", "replied", "--min-first-tier", "0", "--seed", "4")
    file_of("d", "ama")
    again(turnout, "--data", data, "--dataset", "e")
    assert_twins()


@pytest.mark.parametrize(
    ("reading", "message"),
    [
        ("header = 2", r"line 11: The setting reading.header is not valid"),
        ('importer = "import_all"', "choose import_items"),
        ('roles = { txet = "x" }', "no role named txet"),
        ('importer = "import_tweets"\nsettings = { min_words = "x" }', "setting of the import is not valid"),
    ],
)
def test_a_mistake_in_the_reading_is_named(turnout, csv, tmp_path, reading, message):
    (tmp_path / "study.toml").write_text(f"{DESIGN}{QUESTION}[reading]\n{reading}\n")
    with pytest.raises(CommandError, match=message):
        again(turnout, "--data", csv())


def test_a_question_about_the_checks_or_the_data_is_answered_by_a_flag(turnout, csv, tmp_path):
    (tmp_path / "study.toml").write_text(DESIGN + QUESTION)
    (tmp_path / "two.csv").write_text("text,x;text\na,b;c\nd,e;f\n")
    with pytest.raises(CommandError, match="give --separator"):
        again(turnout, "--data", "two.csv")
    assert again(turnout, "--data", "two.csv", "--separator", "comma", "--check")["items"] == 2
    checks = csv([["gold", "Is it?", "Yes"], ["gold", "Not", "Bad"]], ["role", "text", "label"], "checks.csv")
    made = again(turnout, "--data", csv(), "--checks", checks, "--skip-rows", "3")
    assert made["reading"]["skip_rows"] == "3" and Dataset.objects.get().item_count == 12


def test_a_file_of_the_first_release_fits_its_data_though_labels_are_now_spelled_plainly(
    turnout, csv, tmp_path
):
    rows = [["a", "Fine lamp", "s", 1.0, "p"], ["b", "Poor desk", "t", 0.0, "q"]]
    data = csv(rows, ["id", "Review", "Shop", "label", "x"])
    (tmp_path / "study.toml").write_text(f'fingerprint = "da6b6aa2f68e35e3"\n{DESIGN}{QUESTION}')
    turnout("import_items", "d", data, "--text", "Review", "--context", "Shop")
    assert again(turnout, "--dataset", "d")["items"] == 2
