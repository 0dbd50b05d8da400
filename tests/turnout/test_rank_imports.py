"""A study that is imported from a file ranks its systems as the file does, or not at all. The votes are simulated."""

from itertools import permutations

import pytest
from django.core.management import CommandError

from annotation.models import Study
from tests.support.studies import study_of

MQM = "system\tdoc\tdocSegId\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity\tmetadata"
ERRORS = [
    ("Ash", "d", "r", '"Ein <v>Hund</v>.', "Accuracy/Mistranslation", "major"),
    ("Ash", "d", "r", '"Ein <v>Hund</v>.', "Accuracy/Mistranslation", "major"),
    ("Ash", "d", "r", '"Ein Hund.<v> </v>', "Accuracy/Omission", "minor"),
    ("Ash", "d", "s", '"<v>Ein</v> Hund<v>.</v>', "Fluency/Punctuation", "minor"),
    ("Ash", "e", "r", "<v>Ja</v>.", "Found", "HOTW-test"),
    ("Ash", "e", "s", "Ja.", "No-error", "No-error"),
    ("Elm", "d", "r", "Eine Katze.", "Accuracy/Omission", "major"),
    ("Elm", "d", "s", "Eine Katze.", "No-error", "No-error"),
    ("Elm", "e", "r", "", "Non-translation!", "major"),
    ("Elm", "e", "s", "", "Non-translation!", "major"),
    ("Elm", "e", "", "", "", ""),
]


@pytest.fixture
def write(tmp_path):
    def run(*lines, name="votes.csv"):
        (path := tmp_path / name).write_text("\n".join(lines))
        return path

    return run


@pytest.fixture
def mqm(write):
    def run(errors=ERRORS, name="mqm.tsv"):
        rows = (
            "\t".join([system, doc, "1", "0", rater, "x", *rest, "{}"])
            for system, doc, rater, *rest in errors
        )
        return write(MQM, *rows, name=name)

    return run


def scores(result):
    return {system["name"]: system["score"] for system in result["systems"]}


def figures(result):
    return [pytest.approx(system) for system in result["systems"]], result["votes"], result["prompts"]


def test_every_mqm_error_counts_in_the_study_and_its_export(turnout, mqm, tmp_path):
    turnout("import_votes", "mqm", path := mqm())
    assert turnout("import_votes", "mqm", path)["added"] == 0
    turnout("export", "mqm", "--out", export := tmp_path / "export.csv")
    turnout("import_votes", "again", export)
    for source in (path, "mqm", export, "again"):
        result = turnout("rank", source)
        assert (scores(result), result["prompts"]) == (pytest.approx({"Ash": 11.1 / 4, "Elm": 55 / 4}), 2)


def test_its_labels_read_back_as_predictions(turnout, mqm, tmp_path):
    turnout(
        "import_votes",
        "mqm",
        mqm([ERRORS[0], (*ERRORS[0][:3], '"<v>Ein</v> Hund.', *ERRORS[0][4:]), ERRORS[6]]),
    )
    turnout("export", "mqm", "--table", "labels", "--out", labels := tmp_path / "labels.jsonl")
    turnout("import_predictions", "mqm", labels, "--name", "merged")
    assert [judge["name"] for judge in turnout("rank", "mqm")["judges"]] == ["merged"]


def test_mqm_files_that_overlap_do_not_add_up(turnout, mqm):
    paths = mqm(), mqm(ERRORS[:3], "again.tsv")
    turnout("import_votes", "mqm", *paths)
    assert scores(turnout("rank", "mqm"))["Ash"] == pytest.approx(11.1 / 4)
    assert scores(turnout("rank", *paths, "--repeats", "last"))["Ash"] == pytest.approx(11.1 / 4)
    both = turnout("rank", *paths)
    assert (both["votes"], "a later file has again: 1." in " ".join(both["notes"])) == (9, True)
    with pytest.raises(CommandError, match="with --weight"):
        turnout("rank", paths[0], "--match", "minor=major")


def test_errors_without_a_span_come_and_go_with_their_upload(turnout, mqm):
    turnout("import_votes", "mqm", mqm([ERRORS[0], ERRORS[7]]))
    later = [("Ash", "d", "t", *ERRORS[0][3:]), ("Elm", "d", "t", *ERRORS[6][3:])]
    upload = turnout("import_votes", "mqm", mqm(later, "later.tsv"))["upload"]
    assert scores(turnout("rank", "mqm"))["Elm"] > 0
    turnout("remove", "mqm", "--upload", upload, "--yes")
    assert scores(turnout("rank", "mqm")) == {"Elm": 0, "Ash": 5}


def test_a_study_that_cannot_hold_them_is_not_ranked(turnout, mqm, tmp_path):
    rows = [
        {"id": "Ash:1", "system": "Ash", "text": '"Ein Hund.'},
        {"id": "Elm:1", "system": "Elm", "text": "Eine Katze."},
    ]
    question = {"key": "errors", "type": "spans", "prompt": "Errors?", "field": "text"}
    question |= {"options": ["Accuracy/Mistranslation"], "follow_up": ["major", "minor"]}
    study_of(rows, question, show=["text"], systems={"names": {"text": "system"}})
    turnout("import_votes", "study", mqm([ERRORS[0], ERRORS[6]]))
    with pytest.raises(CommandError, match="penalties could be wrong"):
        turnout("rank", "study")
    turnout("export", "study", "--out", export := tmp_path / "export.csv")
    with pytest.raises(CommandError, match="does not say which systems"):
        turnout("rank", export)


def compared(winner, systems="xyz"):
    pairs = [(p, a, b) for p in range(3) for a, b in permutations(systems, 2)]
    rows = (f"{n},{p},{a},{b},w{n % 2},{winner(n, a, b)}" for n, (p, a, b) in enumerate(pairs))
    return ["id,prompt,left,right,worker,winner", *rows]


def rated(header, score):
    rows = (f"Rate it,{p},{s},{w},{score(n, p)}" for p in range(3) for n, s in enumerate("xy") for w in "vw")
    return [header, *rows]


@pytest.mark.parametrize(
    ("lines", "flags"),
    [
        (compared(lambda n, a, b: ["A", "B", "both", "no preference", "A"][n % 5]), []),
        ([*compared(lambda n, a, b: "AB"[n % 5 % 2]), "99,0,X,y,w0,A"], []),
        (
            rated("instruction,question,system,worker,rating", lambda n, p: n + p),
            ["--item", "question,system"],
        ),
        (rated("note,case,system,worker,rating", lambda n, p: n + p), ["--item", "case,system"]),
    ],
    ids=[
        "ties in other words",
        "a system in two spellings",
        "one instruction for all",
        "the key has the prompt",
    ],
)
def test_a_study_reads_the_votes_as_the_file_is_read(turnout, write, lines, flags):
    turnout("import_votes", "study", path := write(*lines), *flags)
    stored = turnout("rank", "study")
    filed = turnout("rank", path, *(["--prompt", "case"] if "case" in lines[0] else []))
    assert (stored["systems"], stored["votes"], stored["prompts"]) == figures(filed)


def test_winners_that_may_be_systems_are_not_read_as_sides(turnout, write):
    notes = turnout("import_votes", "study", write(*compared(lambda n, a, b: min(a, b), "ABC")))["notes"]
    assert "scored in two ways" in notes[-1]
    assert not Study.objects.get().task.systems


def test_two_words_with_no_known_order_are_not_ranked(turnout, write):
    lines = rated("note,prompt,system,worker,label", lambda n, p: ["safe", "harmful"][n])
    turnout("import_votes", "study", write(*lines), "--item", "prompt,system")
    assert not Study.objects.get().task.systems


def test_the_first_place_is_the_best(turnout, write):
    lines = rated("note,prompt,system,worker,rank", lambda n, p: 1 + n + (n and p % 2))
    turnout("import_votes", "study", write(*lines), "--item", "prompt,system", "--label", "rank")
    assert list(scores(turnout("rank", "study"))) == ["x", "y"]
