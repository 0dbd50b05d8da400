import gzip
from collections import Counter
from itertools import pairwise

import pytest

from annotation.datasets.storing import costliest_filter
from annotation.models import Dataset, Item
from errors import UserError
from pairs.reddit import RedditSettings, import_reddit

pytestmark = pytest.mark.django_db

START = 1_600_000_000
POST = {"id": "t", "author": "host", "title": "Bees &amp; me", "selftext": "[removed]", "created_utc": START}


def comment(key, body, minute=1, parent="t3_t", author="fan", **more):
    fields = {"id": key, "link_id": "t3_t", "parent_id": parent, "author": author, "body": body}
    return fields | {"created_utc": START + 60 * minute} | more


COMMENTS = [
    comment("a", "Why &amp;lt; bees?", 1),
    comment("b", "How many?", 3),
    comment("r", "Honey.", 100, "t1_a", "host"),
]


def build(*paths, name="ama", **settings):
    return import_reddit(name, paths, RedditSettings(**{"min_first_tier": 0} | settings))


def removed(dataset):
    return {step["step"]: step["removed"] for step in dataset.funnel if step["removed"]}


def test_a_thread_gives_a_pair(lines):
    dataset = build(lines([POST, *COMMENTS]))
    item = dataset.items.get()
    assert item.dataset.columns.options_of(item.key, item.fields)["AB".index(item.truth)] == {
        "id": "a",
        "text": "Why &lt; bees?",
    }
    assert (item.thread, item.gap_seconds, dataset.truth_name) == ("t", 120, "AMA host")
    assert dataset.threads.values_list("title", "intro", "started_at").get() == ("Bees & me", "", START)


@pytest.mark.parametrize(
    ("extra", "step", "setting"),
    [
        (comment("x", "Really?", parent="t1_a"), "Not on the first tier", "keep_replies"),
        (comment("x", "Proof?", author="AutoModerator"), "By a bot or moderator", "keep_bots"),
        (comment("x", "Proof?", author="HaikuBot"), "By a bot or moderator", "keep_bots"),
        (comment("x", "Proof?", distinguished="moderator"), "By a bot or moderator", "keep_bots"),
        (comment("x", "Too late?", 101), "After the host's last post", "keep_late"),
        (comment("x", "Thanks."), "Does not end in a question mark", "keep_statements"),
        (comment("x", "Hi. Why?"), "More than one sentence", "keep_long"),
        (comment("x", "[removed]"), "Deleted or removed", None),
        (comment("x", None), "Deleted or removed", None),
        (comment("x", "Any more?", author="host"), "By the host", None),
    ],
)
def test_each_filter_removes_its_post_unless_it_is_off(lines, extra, step, setting):
    path = lines([POST, *COMMENTS, extra])
    dataset = build(path)
    assert dataset.questions.count() == 2
    assert removed(dataset)[step] == 1 + (step == "By the host")
    if setting:
        assert build(path, name="loose", **{setting: True}).questions.count() == 3


def test_people_are_not_taken_for_bots_or_for_deleted_posts(lines):
    people = [comment("x", "Think I'm a bot?", author="Talbot"), comment("y", "Who?", author="[deleted]")]
    assert build(lines([POST, *COMMENTS, *people])).questions.count() == 4


def test_small_threads_and_requests_give_nothing_and_say_why(lines):
    assert build(lines([POST, *COMMENTS]), min_first_tier=2).item_count == 1
    with pytest.raises(UserError, match=r"fewer than 100 first-tier posts.*--min-first-tier"):
        import_reddit("other", [lines([POST, *COMMENTS])])
    with pytest.raises(UserError, match="AMA Request"):
        build(lines([POST | {"title": "[AMA request] A beekeeper"}, *COMMENTS]), name="other")


def test_only_a_direct_reply_by_the_host_answers(lines):
    chat = [comment("c", "Forty.", 4, "t1_b"), comment("d", "Right.", 5, "t1_c", "host")]
    assert not build(lines([POST, *COMMENTS, *chat])).questions.get(key="b").answered


def test_a_deleted_author_is_never_the_host(lines):
    reply = comment("r", "Honey.", 100, "t1_a", "[deleted]")
    with pytest.raises(UserError, match="no comment by its host"):
        build(lines([POST | {"author": "[deleted]"}, *COMMENTS[:2], reply]))


def test_without_its_submission_a_thread_is_rebuilt_from_the_comments(lines):
    reply = COMMENTS[2] | {"is_submitter": True, "permalink": "/r/AMA/comments/t/i_keep_bees/r/"}
    dataset = build(lines([*COMMENTS[:2], reply]))
    assert (dataset.item_count, dataset.threads.get().title) == (1, "i keep bees")
    assert "submission is missing" in dataset.notes[0]


def test_questions_too_far_apart_are_kept_unpaired(lines):
    dataset = build(lines([POST, *COMMENTS]), max_gap_minutes=1)
    assert (dataset.item_count, dataset.questions.count()) == (0, 2)
    assert "--max-gap-minutes" in costliest_filter(dataset)


def test_a_double_post_is_not_paired_with_itself(lines):
    dataset = build(lines([POST, *COMMENTS, comment("x", COMMENTS[0]["body"])]))
    assert {dataset.items.get().fields[column] for column in ("id_a", "id_b")} == {"a", "b"}


def test_order_overlap_encoding_and_spelling_of_times_do_not_matter(lines):
    whole = build(lines([POST, *COMMENTS]))
    later_copy = [comment("a", "[deleted]", author="[deleted]"), POST]
    quoted = [each | {"created_utc": str(each["created_utc"])} for each in reversed(COMMENTS)]
    paths = [lines(later_copy, "one"), lines(quoted, "two", "utf-16")]
    assert build(*paths) == build(*reversed(paths)) == whole


def test_nuls_and_half_emoji_are_made_storable(lines):
    dataset = build(lines([POST, *COMMENTS, comment("x", "why\0 \ud83d?")]))
    assert dataset.questions.get(key="x").text == "why \ufffd?"
    assert dataset.notes == ["NUL characters were removed from the posts."]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda whole: whole[:-20], "line 4: this is not one whole JSON object"),
        (lambda whole: gzip.compress(whole)[:-20], "cut off or damaged"),
        (lambda whole: whole + b'{"id": "z"}', "line 5.*created_utc"),
        (lambda whole: whole.replace(b"1600006000", b"1600006000000"), "line 4.*not in seconds"),
        (lambda whole: whole + b"x" * 2000, "has a line of more than"),
        (lambda whole: whole.splitlines()[0], "submissions only"),
        (lambda whole: b'{"id_str": "1"}', "which import_tweets reads"),
        (lambda whole: b"", "is empty"),
    ],
)
def test_a_bad_dump_is_named_and_stores_nothing(lines, monkeypatch, damage, message):
    monkeypatch.setattr("pairs.json_lines.BLOCK_BYTES", 150)
    monkeypatch.setattr("pairs.json_lines.MAX_LINE_CHARACTERS", 1000)
    path = lines([POST, *COMMENTS])
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UserError, match=message):
        build(path)
    assert not Dataset.objects.exists()


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "ready.csv").write_text(text, encoding="utf-8")
        return tmp_path / "ready.csv"

    return write


def test_a_ready_table_skips_what_it_has_no_columns_for(table):
    dataset = import_reddit("ama", [table("Thread ID;Question;Answered\nt;Why?;TRUE\nt;Hi.;0\nt;How?;no\n")])
    assert (dataset.questions.count(), dataset.items.get().gap_seconds) == (2, None)
    assert "first-tier posts" in dataset.notes[0]
    assert "table order" in dataset.notes[1]


def test_a_ready_table_with_times_is_paired_by_time(table):
    rows = "t,Why?,1,2021-04-26 14:00\nt,Who?,0,2021-04-26 19:00\nt,How?,0,2021-04-26T16:05+02:00\n"
    assert build(table("thread_id,question,answered,question_time\n" + rows)).items.get().gap_seconds == 300


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("t,b,How?,maybe,1600000000", "row 3: answered is 'maybe'"),
        (",b,How?,0,1600000000", "row 3: thread_id is empty"),
        ("t,a,How?,0,1600000000", "id a is on rows that differ"),
        ("t,b,How?,0,", "b has no time"),
        ("t,b,How?,0,01/02/2021", "row 3: question_time"),
        ("t,b,How?,0,44312.6", "row 3: question_time"),
        ("t,b,How?,0,1.6E+09", "row 3: question_time"),
    ],
)
def test_a_doubtful_row_is_refused(table, row, message):
    with pytest.raises(UserError, match=message):
        build(table(f"thread_id,question_id,question,answered,question_time\nt,a,Why?,1,1600000000\n{row}\n"))


def test_the_real_table_fills_the_papers_study(turnout, real_data):
    result = turnout("import_reddit", "ama", real_data / "reddit/ama_questions.csv")
    assert (result["threads"], result["questions"], result["answered"]) == (254, 2929, 2147)
    assert sum(count // 3 for count in Counter(Item.objects.values_list("thread", flat=True)).values()) == 100


def test_the_real_dump_gives_pairs_and_a_funnel_that_adds_up(turnout, real_data):
    files = [real_data / "reddit" / name for name in ("AMA_comments.zst", "AMA_submissions.zst")]
    assert turnout("import_reddit", "large", *files)["threads"] == 5
    result = turnout("import_reddit", "all", *files, "--min-first-tier", 0)
    assert 1800 < result["questions"] < 2200
    assert 30 < result["pairs"] == result["funnel"][-1]["left"] <= 216
    for before, after in pairwise(result["funnel"]):
        assert before["unit"] != after["unit"] or before["left"] - after["removed"] == after["left"]
