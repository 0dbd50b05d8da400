"""Files that could be misread. Each is read rightly, or asks a question whose answer reads it rightly."""

import json

import pytest
from msgspec.structs import replace

from errors import UserError
from tabular import Reading, read_table
from tabular.reading import Unclear, Unmatched, VoteReading
from tabular.votes import read_votes
from tabular.votes.purpose import Purpose
from tabular.votes.reading import read_for
from tests.tabular.shapes import save_book, save_csv, save_lines

ANN, BOB, CY = "aabcabcabbca", "aabcabbabbcc", "abbcabcacbca"
NAMES = {"a": "pos", "b": "neg", "c": "neutral"}
ann, bob, cy = ([NAMES[label] for label in labels] for labels in (ANN, BOB, CY))
ids = [f"i{number}" for number in range(12)]
things = ["lamp", "desk", "sofa", "rug", "bed", "fan", "oven", "cup", "pan", "mat", "box", "pot"]
texts = [f"The {thing} came a day late" for thing in things]


def columns(**named):
    return [list(named), *map(list, zip(*named.values(), strict=True))]


def long(labels=None, **more):
    labels = labels or {"ann": ann, "bob": bob}
    rows = [
        [item, worker, label] for worker in labels for item, label in zip(ids, labels[worker], strict=True)
    ]
    return [["item", "worker", "label", *more], *([*row, *more.values()] for row in rows)]


def counts(file):
    return (len(file.votes), *file.votes[["worker", "item", "label"]].nunique())


@pytest.fixture
def save(tmp_path):
    return lambda rows, name="votes.csv": save_csv(tmp_path / name, rows)


def swapped(labels, **places):
    return [places.get(f"at{place}", label) for place, label in enumerate(labels)]


ones, others = (["1" if label == "pos" else "0" for label in labels] for labels in (ann, bob))
stars, more_stars = ([str("abc".index(label) + 2) for label in labels] for labels in (ANN, BOB))
same = list(zip(ones, others, strict=True))
TWO = (24, 2, 12, 3)
UNASKED = {
    "capitals": (long({"ann": ann, "bob": [label.upper() for label in bob]}), TWO),
    "a worker in two spellings": (long()[:20] + [[i, w.title(), label] for i, w, label in long()[20:]], TWO),
    "a majority among the workers": (long({"ann": ann, "bob": bob, "Majority vote": ann}), TWO),
    "a full stop, and wide letters": (long({"ann": ann, "bob": swapped(bob, at0="pos.", at1="ｐｏｓ")}), TWO),
    "NaN among words": (long({"ann": ann, "bob": swapped(bob, at0="NaN")}), (23, 2, 12, 3)),
    "a dash among numbers": (columns(id=ids, ann=stars, bob=swapped(more_stars, at1="-")), (23, 2, 12, 3)),
    "None as a class": (long({"ann": swapped(ann, at0="None"), "bob": bob}), (24, 2, 12, 4)),
    "-1 as a class": (
        columns(id=ids, a1=[int(n) - 3 for n in stars], a2=[int(n) - 3 for n in more_stars]),
        TWO,
    ),
    "codes of a codebook": (long({"ann": ["1.1", "1.10"] * 6, "bob": ["1.1", "1.10"] * 6}), (24, 2, 12, 2)),
    "lists of one label": (
        long({"ann": [f"['{label}']" for label in ann], "bob": [f'["{b}"]' for b in bob]}),
        TWO,
    ),
    "a mean below": ([*columns(id=ids, ann=stars, bob=more_stars), ["Mean", "2.83", "2.92"]], TWO),
    "sums in another language": ([*columns(id=ids, ann=stars, bob=more_stars), ["Gesamt", "34", "35"]], TWO),
    "a column of sums": (columns(id=ids, ann=stars, bob=more_stars, Total=["4"] * 12), TWO),
    "a topic beside the raters": (columns(id=ids, topic=["home", "shop"] * 6, ann=ann, bob=bob), TWO),
    "no header, and words": (list(zip(ann, bob, strict=True)), TWO),
    "no header, and ids": (list(zip(ids, ann, bob, strict=True)), TWO),
    "a row for each coder": ([["id", *ids], ["coder 1", *ann], ["coder 2", *bob]], TWO),
    "a form with its respondents' age": (
        [["Respondent", "Age", *ids], ["x", "31", *ann], ["y", "2", *bob]],
        TWO,
    ),
    "everybody's labels in a list": (
        columns(pairID=ids, annotator_labels=[json.dumps(each) for each in zip(ann, bob, strict=True)]),
        TWO,
    ),
    "people as the items": (columns(participant=ids, rater1=ann, rater2=bob), TWO),
    "A and a as codes": (long({"ann": list("AaBb" * 3), "bob": list("AaBB" * 3)}), (24, 2, 12, 4)),
    "an item only on its first row": (
        [long()[0], *([row[0] if row[1] == "ann" else "", *row[1:]] for row in sorted(long()[1:]))],
        TWO,
    ),
    "the whole file twice": (long() + long()[1:], TWO),
    "ratings that all differ": ([["Ann", "Bob"], *([n + 0.25, n + 0.5] for n in range(12))], (24, 2, 12, 24)),
}


@pytest.mark.parametrize("case", UNASKED)
def test_a_file_that_leaves_no_doubt_is_read(save, case):
    rows, right = UNASKED[case]
    assert counts(read_votes(save(rows))) == right


described = [["id", "text", "Ann", "Bob"], ["Item id", "Sentence", "By Ann", "By Bob"]]
turns = [[*long()[0], "round"], *([*row, "1"] for row in long()[1:])]
turns += [[*row, "2"] for row in long({"ann": cy, "bob": ann})[1:]]
ASKED = {
    "a second row of headings": (
        described + columns(id=ids, text=texts, a=ann, b=bob)[1:],
        {"header": "1-2"},
        TWO,
    ),
    "a last row that may be a mean": (
        [*columns(id=ids, ann=stars, bob=more_stars), ["Schnitt", "2.5", "3"]],
        {"skip_rows": "14"},
        TWO,
    ),
    "several rows of figures below": (
        [*columns(id=ids, ann=stars, bob=more_stars), ["Summe", "34", "35"], ["Streuung", "0.8", "0.8"]],
        {"skip_rows": "14-15"},
        TWO,
    ),
    "counts of each label below": (
        [*columns(id=ids, ann=ann, bob=bob), [], ["pos", "5", "4"], ["neg", "4", "5"]],
        {"skip_rows": "15-16"},
        TWO,
    ),
    "whether the raters agree, under any name": (
        columns(
            item=range(60),
            ann=ones * 5,
            bob=others * 5,
            ok=["TRUE" if a == b else "FALSE" for a, b in same] * 5,
        ),
        {"worker": "ann,bob"},
        (120, 2, 60, 2),
    ),
    "a column that agrees with nobody": (
        columns(id=range(48), batch=sorted("234" * 16), ann=stars * 4, bob=more_stars * 4),
        {"worker": "ann,bob"},
        (96, 2, 48, 3),
    ),
    "a first rater with other words": (
        columns(id=ids, cy=list(ANN), ann=ann, bob=bob),
        {"worker": "ann,bob"},
        TWO,
    ),
    "a category where the votes should be": (
        [["item", "worker", "category", "score"], *([*row[:2], "news", row[2]] for row in long()[1:])],
        {"label": "score"},
        TWO,
    ),
    "a model beside the raters": (
        columns(id=ids, rater1=ann, rater2=bob, gpt4=cy),
        {"worker": "rater1,rater2"},
        TWO,
    ),
    "a name that may be a ruling's": (
        columns(id=ids, ann=ann, bob=bob, cy_final=cy),
        {"worker": "ann,bob"},
        TWO,
    ),
    "a ruling under any name": (
        columns(id=[f"i{n}" for n in range(48)], Ann=ann * 4, Cy=cy[::-1] * 4, Urteil=ann * 2 + cy[::-1] * 2),
        {"worker": "ann,cy"},
        (96, 2, 48, 3),
    ),
    "a rater with other words": (
        columns(id=ids, ann=ann, cy=list(CY), bob=bob),
        {"worker": "ann,bob"},
        TWO,
    ),
    "two questions for each rater": (
        columns(id=ids, ann_tone=ann, ann_mood=cy, bob_tone=bob, bob_mood=cy),
        {"worker": "ann_tone,bob_tone"},
        TWO,
    ),
    "raters in rows under names": (
        [
            ["", *things],
            ["Ann", *ann],
            ["Bob", *bob],
        ],
        {"rows_are": "workers"},
        TWO,
    ),
    "a key of two columns": (turns, {"item": "item,round"}, (48, 2, 24, 3)),
    "systems under one id": (
        [[*long()[0], "system"], *([*row, row[1] + "'s"] for row in long()[1:])],
        {"item": "item,system"},
        (24, 2, 24, 3),
    ),
    "known labels where the votes should be": (
        [
            ["item", "worker", "label", "mine"],
            *([*row[:2], cy[ids.index(row[0])], row[2]] for row in long()[1:]),
        ],
        {"label": "mine"},
        TWO,
    ),
    "a worker who may be a ruling": (
        long({"ann": ann, "bob": bob, "cy final": cy}),
        {"leave_out": "cy final"},
        TWO,
    ),
    "one person's file": (columns(id=ids, label=ann), {"worker": "file"}, (12, 1, 12, 3)),
}


@pytest.mark.parametrize("case", ASKED)
def test_a_second_reading_is_a_question_that_offers_the_right_one(save, case):
    rows, answer, right = ASKED[case]
    with pytest.raises(Unclear) as asked:
        read_votes(save(rows))
    assert answer[asked.value.part] in asked.value.choices and "--" not in asked.value.problem
    assert counts(read_votes(save(rows), reading=VoteReading(**answer))) == right


@pytest.mark.parametrize(
    ("first", "second", "match", "right"),
    [
        (ann, swapped(bob, at0="NA"), {"NA": ""}, (23, 2, 12, 3)),
        (ann, swapped(bob, at0="NA"), {"NA": "NA"}, (24, 2, 12, 4)),
        (stars, swapped(more_stars, at0="-1"), {"-1": ""}, (23, 2, 12, 3)),
        (stars, swapped(more_stars, at0="99"), {"99": ""}, (23, 2, 12, 3)),
        (swapped(ones, at5="-1"), swapped(others, at0="-1"), {"-1": ""}, (22, 2, 12, 2)),
        (stars, swapped(more_stars, at0="2?"), {"2?": "2"}, TWO),
        (ann, list(BOB), NAMES, TWO),
        (
            ann,
            [{"pos": "good", "neg": "bad"}.get(label, label) for label in bob],
            {"good": "pos", "bad": "neg"},
            TWO,
        ),
        (stars, swapped(more_stars, at0="x", at5="x"), {"x": ""}, (22, 2, 12, 3)),
        (ones, [["no", "yes"][int(n)] for n in others], {"no": "0", "yes": "1"}, (24, 2, 12, 2)),
    ],
)
def test_a_label_in_doubt_is_matched_by_the_user(save, first, second, match, right):
    path = save(long({"ann": first, "bob": second}))
    with pytest.raises(Unmatched):
        read_votes(path)
    assert counts(read_votes(path, reading=VoteReading(match=match))) == right


def test_votes_that_really_repeat_are_read_once_the_user_says_so(save):
    path = save([row[:3] for row in turns])
    with pytest.raises(Unclear, match=r"Most votes .* give --repeats last"):
        read_votes(path)
    assert read_votes(path, reading=VoteReading(repeats="last")).votes["label"].tolist() == cy + ann


def test_files_that_number_their_items_differently_are_a_question(save):
    files = [
        save(columns(id=ids, text=texts, label=ann), "ann.csv"),
        save(columns(id=ids, text=texts[::-1], label=ann[::-1]), "bob.csv"),
    ]
    with pytest.raises(Unclear, match="--item text"):
        read_votes(files)
    assert (read_votes(files, item="text").votes.groupby("item")["label"].nunique() == 1).all()


def test_a_text_that_one_annotator_edited_is_the_same_item(save):
    files = [
        save(columns(id=ids, text=texts, tone=ann), "ann.csv"),
        save(
            columns(id=ids, text=swapped(texts, at3="The rug came late"), tone=bob, note=[""] * 12), "bob.csv"
        ),
    ]
    assert counts(read_votes(files)) == TWO


def test_bare_lists_of_labels_go_by_their_lines(tmp_path):
    (tmp_path / "ann.txt").write_text("\n".join(ann))
    (tmp_path / "bob.txt").write_text("\n".join(swapped(ann, at3="")))
    votes = read_votes(tmp_path).votes
    assert len(votes) == 23 and (votes.groupby("item")["label"].nunique() == 1).all()


@pytest.mark.parametrize("content", [{"ann": ann, "bob": bob}, list(zip(ann, bob, strict=True))])
def test_lists_of_labels_in_json(tmp_path, content):
    assert counts(read_votes(save_lines(tmp_path / "votes.json", [content]))) == TWO


def test_one_user_id_in_two_exports_of_other_items_is_a_question(tmp_path):
    for name, part in (("may", texts[:6]), ("june", texts[6:])):
        note = {"completed_by": 1, "result": [{"from_name": "tone", "value": {"choices": ["pos"]}}]}
        tasks = [{"id": n, "data": {"text": text}, "annotations": [note]} for n, text in enumerate(part)]
        save_lines(tmp_path / f"{name}.json", [tasks])
    with pytest.raises(Unclear, match="--worker completed_by if that is one person"):
        read_votes(tmp_path)
    assert counts(read_votes(tmp_path, worker="completed_by"))[:3] == (12, 1, 12)


@pytest.mark.parametrize("name", ["pred", "Predicted label", "y_pred"])
def test_predictions_are_read_beside_the_known_labels(save, name):
    path = save(columns(id=ids, label=ann, pred_prob=["0.5"] * 12, **{name: bob}))
    assert read_for(Purpose(predictions=True), path, VoteReading()).votes["label"].tolist() == bob


@pytest.mark.parametrize(
    "other", [{"mine": bob}, {"llm_output": list(BOB)}, {"bert": list(BOB)}, {"predicted_text": bob}]
)
def test_a_column_that_may_hold_the_predictions_is_a_question(save, other):
    with pytest.raises(Unclear, match=f"--label, from {next(iter(other))}, label"):
        read_for(Purpose(predictions=True), save(columns(id=ids, label=ann, **other)), VoteReading())


@pytest.mark.parametrize(
    ("rows", "answer", "count"),
    [
        ([[text] for text in texts], {"header": "none"}, 12),
        (
            [["Late parcels", "Our shop"], ["Thing", "Review"], *zip(ids, texts, strict=True)],
            {"header": "2"},
            12,
        ),
        ([["text", "stars"], *zip(texts, stars, strict=True), ["Average", "1"]], {"skip_rows": "none"}, 13),
    ],
)
def test_a_row_that_could_be_data_is_a_question(save, rows, answer, count):
    with pytest.raises(Unclear) as asked:
        read_table(save(rows))
    assert answer[asked.value.part] in asked.value.choices
    assert len(read_table(save(rows), reading=Reading(**answer)).rows) == count


def test_subtotals_are_skipped_and_a_word_in_a_list_is_not(save):
    rows = columns(id=ids, stars=stars)
    table = read_table(save([*rows[:7], ["Subtotal", "16"], *rows[7:], ["Total", "35"]]))
    assert (len(table.rows), table.reading.skip_rows) == (12, "8,15")
    assert len(read_table(save([["word", "n"], ["cat", 1], ["dog", 2], ["emu", 4], ["total", 2]])).rows) == 4


def test_a_sheet_that_is_like_the_best_one_is_never_dropped_unasked(tmp_path):
    sheets = {"May": columns(id=ids, text=texts, label=ann), "June": columns(id=ids, text=texts, tone=ann)}
    path = save_book(tmp_path / "items.xlsx", sheets | {"Codes": columns(label=["pos"], meaning=["glad"])})
    with pytest.raises(Unclear, match="--sheet, from May, June, all"):
        read_table(path, ["id", "text", "label"])
    assert read_table(path, reading=Reading(sheet="june")).header[-1] == "tone"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Czy jutro będzie padać śnieg w Łodzi?", "cp1250"),
        ("Proč je ten příliš žluťoučký kůň tak drahý?", "cp1250"),
        ("Почему поезд опять опаздывает?", "cp1251"),
        ("Où est le café, s’il vous plaît ?", "cp1252"),
    ],
)
def test_code_pages_are_told_apart(tmp_path, text, encoding):
    table = read_table(save_csv(tmp_path / "items.csv", [["id", "text"], [1, text]], ";", encoding))
    assert (table.rows, table.reading.encoding) == ([["1", text]], encoding)


@pytest.mark.parametrize(
    "part",
    [
        {"encoding": "klingon"},
        {"encoding": "base64"},
        {"separator": "x"},
        {"header": "first"},
        {"header": "99"},
        {"skip_rows": "0"},
        {"rows_are": "up"},
        {"repeats": "first"},
        {"item": "nope"},
    ],
)
def test_a_part_that_cannot_be_is_refused_by_its_name(save, part):
    with pytest.raises(Unclear) as refused:
        read_votes(save(long()), reading=replace(VoteReading(), **part))
    assert [refused.value.part] == list(part)


def test_a_header_whose_last_column_has_no_name_is_no_title(save):
    with pytest.raises(UserError, match="row 2: 3 cells stand under 2 headings"):
        read_votes(save([["Ann", "Bob", ""], *zip(ann, bob, ids, strict=True)]))


def test_a_row_that_is_skipped_in_one_file_stays_in_the_others(save):
    files = [
        save([*columns(id=ids, label=stars), ["Schnitt", "2.5"]], "ann.csv"),
        save([*columns(id=ids, label=stars), ["i12", "2"]], "bob.csv"),
    ]
    with pytest.raises(Unclear, match=r"--skip-rows ann\.csv:14 if it does"):
        read_votes(files)
    file = read_votes(files, reading=VoteReading(skip_rows="ann.csv:14"))
    assert (len(file.votes), file.reading.skip_rows) == (25, "ann.csv:14")
    assert len(read_votes(files, reading=VoteReading(skip_rows="2,ann.csv:13,ann.csv:14")).votes) == 23


def test_two_texts_side_by_side_are_not_two_raters(save):
    with pytest.raises(Unclear, match="--rows-are"):
        read_votes(save(columns(id=ids, answer_a=texts, answer_b=things)))


def test_a_key_takes_no_rating_though_that_tells_repeats_apart(real_data):
    with pytest.raises(Unclear) as asked:
        read_votes(real_data / "systems/summeval_people.csv", item="article", label="coherence")
    assert "article,system" in asked.value.choices
    with pytest.raises(Unclear, match="--item article,system if"):
        read_votes(real_data / "systems/summeval_people.csv", item="article", label="fluency")


def test_batches_of_the_same_raters_are_other_items(save):
    files = [
        save(columns(id=ids, ann=ann, bob=bob), "may.csv"),
        save(columns(id=ids, ann=bob, bob=cy), "june.csv"),
    ]
    with pytest.raises(Unclear, match="--item file,id"):
        read_votes(files, reading=VoteReading(rows_are="items"))
    assert counts(read_votes(files, reading=VoteReading(rows_are="items", item="file,id"))) == (48, 2, 24, 3)
    files = [save(columns(ann=ann, bob=bob), "may.csv"), save(columns(ann=bob, bob=cy), "june.csv")]
    assert counts(read_votes(files)) == (48, 2, 24, 3)


def test_folders_that_are_batches_are_not_the_workers(save, tmp_path):
    for name, labels in (("ann", ann), ("bob", bob)):
        save(columns(id=ids[:6], label=labels[:6]), f"may/{name}.csv")
        save(columns(id=ids[6:], label=labels[6:]), f"june/{name}.csv")
    assert set(read_votes(tmp_path).votes["worker"]) == {"ann", "bob"}


def test_each_file_may_have_a_column_of_its_own_beside_the_known_labels(save):
    files = [
        save(columns(id=ids, label=cy, **{n: own}), f"{n}.csv") for n, own in (("ann", ann), ("bob", bob))
    ]
    with pytest.raises(Unclear, match="--label ann,bob"):
        read_votes(files)
    assert read_votes(files, label="ann,bob").votes["label"].tolist() == ann + bob


def test_ids_that_lost_their_zeros_in_one_file_are_the_same(save):
    files = [
        save(columns(id=[f"{n:03}" for n in range(12)], label=ann), "ann.csv"),
        save(columns(id=range(12), label=bob), "bob.csv"),
    ]
    assert counts(read_votes(files)) == TWO


def test_a_sheet_that_follows_from_the_others_is_a_question(tmp_path):
    given = {"Ann": ann * 4, "Cy": cy[::-1] * 4, "Urteil": ann * 2 + cy[::-1] * 2}
    path = save_book(
        tmp_path / "votes.xlsx", {n: columns(id=range(48), label=own) for n, own in given.items()}
    )
    with pytest.raises(Unclear, match="--leave-out Urteil if it is not"):
        read_votes(path)


@pytest.mark.parametrize(("name", "row"), [("items.txt", "{1}"), ("items.psv", "{0}|{1}|pos")])
def test_a_quote_swallows_no_rows_whatever_the_separator(tmp_path, name, row):
    lines = [("id", "text"), *zip(ids, swapped(texts, at2='"It came late', at7='It was 5"'), strict=True)]
    (tmp_path / name).write_text("\n".join(row.format(*line) for line in lines))
    with pytest.raises(Unclear, match="--quotes text"):
        read_table(tmp_path / name, ["id", "text"])
