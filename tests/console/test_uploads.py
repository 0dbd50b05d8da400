"""Every upload shows what was understood, and asks what is unclear, before anything is stored."""

import pytest

from annotation.models import Dataset, Study, Vote
from annotation.studies.design import design_of
from console.uploading import grids
from jobs.models import Job
from tabular import loading
from tests.console.uploading import add, files, follow, new, store, votes, words
from tests.support.forms import Tab
from tests.support.studies import text_study

pytestmark = pytest.mark.django_db(transaction=True)
TWO_HEADERS = "Product reviews,Spring batch\nProduct,Stars\n" + "".join(
    f"{n},{n % 5}\n" for n in range(10, 30)
)


@pytest.mark.parametrize(
    "case",
    [
        *(f"taken-for-a-corpus/{name}.xlsx" for name in ("answered", "parent", "twosheets")),
        *(f"title-as-wide-as-the-table/{name}.xlsx" for name in ("onecol", "rightdate", "twocol")),
    ],
)
def test_a_table_of_reviews_is_read_under_its_real_headings(staff, case):
    tab = new(staff, case)
    if "Which row holds the headings?" in tab.text:
        assert "Product reviews" in words(tab) and not tab.find("Import")
        tab = tab.press("Row 2")
    assert "40 items" in words(tab) and "sheet Reviews · header in row 2" in words(tab)
    assert not Dataset.objects.exists()
    store(tab)
    assert Dataset.objects.values_list("item_count").get() == (40,)
    assert Dataset.objects.get().columns.text == "review"


def test_a_question_shows_the_raw_rows_and_its_answer_is_remembered(staff):
    tab = new(staff, ("a.csv", TWO_HEADERS))
    assert "Which row holds the headings?" in words(tab) and "2 Product,Stars" in words(tab)
    tab = tab.press("Row 2").press("Update the preview", **{"reading-skip_rows": "3-4"})
    assert "18 items" in words(tab) and "As found: comma" in words(tab)
    store(tab)
    assert Job.objects.get().arguments["options"]["reading"] == {"header": "2", "skip_rows": "3-4"}
    assert Dataset.objects.get().item_count == 18


@pytest.mark.parametrize("change", [{"reading-header": "none"}, {"text": "label"}, {"reading-previewed": ""}])
def test_nothing_is_stored_by_a_reading_that_was_not_shown(staff, change):
    tab = new(staff, ("a.csv", "text,label\nA long text,x\nAnother text,y\n")).press(
        "Import", label="", **change
    )
    assert "you had not seen this reading" in words(tab) and not Job.objects.exists()
    store(tab)
    assert Dataset.objects.exists()


def test_a_preview_reads_its_file_once(staff, monkeypatch):
    path, reads, read = votes(staff, "qualtrics/survey.csv").path, [], loading._read_file
    monkeypatch.setattr(loading, "_read_file", lambda *given: reads.append(1) or read(*given))
    assert "36 votes" in words(Tab(staff, path)) and len(reads) == 1


def test_a_large_workbook_is_opened_again_only_on_request(staff, monkeypatch):
    monkeypatch.setattr(grids, "SMALL_WORKBOOK_BYTES", 0)
    tab = new(staff, "merged-cells/items.xlsx").press("Update the preview", **{"reading-header": "99"})
    assert "as it is written" not in words(tab)
    assert "as it is written" in words(follow(tab, "See the file"))


def test_repeated_ids_are_asked_about(staff):
    tab = new(staff, ("a.csv", "id,text\n1,One text\n1,Another\n")).press("Update the preview", id="id")
    store(tab.press("Number the rows"))
    assert Dataset.objects.get().item_count == 2


def test_a_guess_at_a_corpus_is_overruled_either_way(staff):
    tweets = "id,text,parent_id\n1,We won the cup,\n2,Who would have thought that of them?,1\n"
    tab = new(staff, ("a.csv", tweets))
    assert "Are these the tweets?" in words(tab) and "2 rows" in words(tab)
    store(follow(tab, "Items<"))
    tab = follow(new(staff, ("b.csv", tweets.replace("parent_id", "above"))), "Tweets")
    store(tab.press("above"))
    assert dict(Dataset.objects.values_list("name", "item_count")) == {"a": 2, "b": 1}


def test_a_table_that_looks_like_votes_has_a_way_on(staff):
    tab = new(staff, ("a.csv", "id,annotator,label,review\n1,a,x,It is a fine thing\n1,b,y,It is poor\n"))
    assert "a.csv looks like votes." in words(tab)
    assert "2 workers, 1 item, 2 votes" in words(follow(tab, "Read it as that"))
    store(follow(tab, "It is a plain table"))
    assert Dataset.objects.get().columns.text == "review"


@pytest.mark.parametrize(
    "given",
    [
        ["qualtrics/survey.csv"],
        ["doccano-per-annotator/export.zip"],
        ["raters-in-rows/matrix_words.csv"],
        [f"label-studio-project-each/installs/{name}.json" for name in ("ann", "bob", "cy")],
    ],
)
def test_votes_are_counted_before_they_are_stored(staff, given):
    tab = votes(staff, *given)
    assert "3 workers, 12 items, 36 votes" in words(tab) and not Vote.objects.exists()
    store(tab.press("Update the preview"))
    assert Vote.objects.count() == 36
    assert set(Job.objects.get().arguments["options"]) == {"name", "is_new"}


def test_a_key_of_several_columns_is_one_click(staff):
    rows = [
        f"{n},{system},{who},{'xy'[(n + (system == 'p')) % 2]}\n"
        for n in range(6)
        for system in "pq"
        for who in "abc"
    ]
    tab = votes(staff, ("a.csv", "question_id,system,worker,label\n" + "".join(rows)))
    assert "What names the item?" in words(tab)
    store(tab.press("question_id, ").press("Update the preview"))
    assert Vote.objects.count() == 36 and Study.objects.get().item_count == 12


def test_a_rater_is_unticked_and_a_label_is_given_a_meaning(staff):
    table = "item,rater1,rater2,rater3\n1,x,x,y\n2,y,y,y\n3,x,x,x\n4,z,y,y\n"
    tab = votes(staff, ("a.csv", table))
    select = next(name for name, value in tab.forms[-1].fields.items() if value == ['["z"]'])
    tab = tab.press("Update the preview", **{"reading-worker": ["rater1", "rater2"], select: '["z", "y"]'})
    assert "2 workers, 4 items, 8 votes" in words(tab)
    store(tab.press("Update the preview"))
    assert sorted(vote.answers["label"] for vote in Vote.objects.all()) == ["x"] * 4 + ["y"] * 4


def test_a_file_for_a_study_is_neither_kind_by_default(staff):
    text_study()
    assert "checked" not in Tab(staff, "/studies/study/files/").text
    assert "Say whether" in words(add(staff, None, ("a.csv", "item,worker,label\nt0,a,RQ\n")))
    assert "Add votes or predictions" not in Tab(staff, "/studies/study/settings/").text


def test_a_label_that_the_study_lacks_is_matched(staff):
    text_study()
    tab = add(staff, "votes", ("a.csv", "item,worker,label\nt0,a,sarcasm\nt1,a,IQ\n"))
    assert "What do these labels stand for?" in words(tab) and "sarcasm" in words(tab)
    store(tab.press("It means RQ"))
    assert sorted(vote.answers["label"] for vote in Vote.objects.all()) == ["IQ", "RQ"]


def test_a_viewer_adds_no_files_and_nobody_sees_anothers_upload(staff, researcher):
    text_study()
    path = add(staff, "votes", ("a.csv", "item,worker,label\nt0,a,RQ\n")).path
    viewer, colleague = researcher("vi", study="viewer"), researcher("co", study="collaborator")
    assert viewer.get("/studies/study/files/").status_code == viewer.get(path).status_code == 403
    assert colleague.get(path).status_code == 404


@pytest.mark.parametrize(
    ("page", "button", "label"),
    [("/studies/study/settings/", "Save", "IQ"), ("/datasets/study/design/classify/", "Continue", "Yes")],
)
def test_checks_are_saved_only_as_previewed(staff, page, button, label):
    text_study()
    table = ("checks.csv", f"role,text,label\nquiz,Quiz one?,{label}\npractice,Try this?,{label}\n")
    tab = Tab(staff, page).press(button, check_file=files(table))
    assert "2 checks" in words(tab)
    tab = tab.press(button, **{"reading-skip_rows": "3"})
    assert "1 check " in words(tab) and not design_of(Study.objects.get()).checks
    assert "Your own checks" not in tab.press("Do not use").text
    assert "Nothing was saved" not in tab.press(button).text
    assert [check.text for check in design_of(Study.objects.latest("id")).checks] == ["Quiz one?"]


def test_a_study_file_and_its_data_make_the_study_again(staff, turnout, tmp_path):
    store(new(staff, ("a.csv", TWO_HEADERS)).press("Row 2"))
    (tmp_path / "s.toml").write_text(
        'title = "T"\nshow = ["product"]\n[[questions]]\nkey = "q"\ntype = "text"\nprompt = "Q"'
    )
    turnout("create_study", "first", "--dataset", "a", "--file", tmp_path / "s.toml")
    design = ("again.toml", staff.get("/studies/first/study.toml").text)
    tab = new(staff, design, ("a.csv", TWO_HEADERS))
    assert "20 items" in words(tab)
    assert store(tab, "Make a draft").path == "/studies/again/"
    first, again = (list(each.items.values_list("key", "fields")) for each in Dataset.objects.all())
    assert first == again
    other = new(staff, design, ("a.csv", TWO_HEADERS + "99,1\n"))
    assert "differs from the one" in words(other) and not other.find("Make a draft")


def test_a_file_for_a_model_is_asked_for_its_text(staff, turnout, tmp_path):
    rows = "".join(f"{['good', 'bad'][n % 2]} thing {n},{n % 2}\n" for n in range(40))
    (tmp_path / "d.csv").write_text("text,label\n" + rows)
    turnout("import_items", "d", tmp_path / "d.csv")
    turnout("train", "d", "--model", "svm")
    tab = Tab(staff, "/datasets/d/models/").press(
        "Label it", file=files(("new.csv", "who,review\nAl,good thing\n"))
    )
    tab = tab.press("review")
    assert "1 text" in words(tab) and "It labelled 1 text," in words(store(tab, "Label it"))
