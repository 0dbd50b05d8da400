"""One thread in every format, and the signs that each gives of what is missing."""

import csv
import gzip
import json
import random
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.models import Dataset
from errors import UserError
from pairs.json_lines import BadLines, Block, decode_block
from pairs.reddit.dump import regular_posts
from pairs.reddit.posts import Post, post_frame
from tests.pairs.test_reddit import COMMENTS, POST, START, build, comment, removed

pytestmark = pytest.mark.django_db


def listing(*things):
    return {"kind": "Listing", "data": {"children": list(things)}}


def thing(post, *replies):
    return {
        "kind": "t1" if "link_id" in post else "t3",
        "data": post | {"replies": listing(*replies) if replies else ""},
    }


def stub(parent, *children):
    return {"kind": "more", "data": {"parent_id": parent, "children": children, "count": len(children)}}


def tree(*below_b, top=(), post=POST):
    a, b, reply = COMMENTS
    return [listing(thing(post)), listing(thing(a, thing(reply)), thing(b, *below_b), *top)]


def labels(dataset):
    return dict(dataset.questions.values_list("key", "answered"))


@pytest.fixture
def write(tmp_path):
    def write(name, value):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(value if isinstance(value, str) else json.dumps(value, indent=1))
        return tmp_path / name

    return write


def test_every_format_gives_the_same_dataset_alone_or_mixed(lines, write, tmp_path):
    posts = [POST, *COMMENTS]
    with (tmp_path / "dump.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, sorted({*POST, *COMMENTS[0]}))
        writer.writeheader()
        writer.writerows(posts)
    utterances = [
        {
            "id": post["id"],
            "user": post["author"],
            "root": "t",
            "reply-to": post.get("parent_id", "")[3:] or None,
            "timestamp": post["created_utc"],
            "text": post.get("body", ""),
        }
        for post in posts
    ]
    write("corpus/conversations.json", {"t": {"meta": {"title": POST["title"]}}})
    write("corpus/speakers.json", {"host": {}})
    write("corpus/parsed-bin.p", "not a pickle")
    lines(utterances, "corpus/utterances.jsonl")
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        for path in (tmp_path / "corpus").iterdir():
            archive.write(path, f"corpus/{path.name}")
    paths = [lines(posts), write("api.json", tree()), write("array.json", posts)]
    paths += [tmp_path / name for name in ("dump.csv", "corpus", "corpus.zip")]
    assert len({build(path) for path in paths} | {build(*paths)}) == 1


def test_a_stub_hides_the_label_until_its_comments_are_given(write):
    thread = write("thread.json", tree(stub("t1_b", "x")))
    dataset = build(thread)
    assert labels(dataset) == {"a": True}
    assert removed(dataset)["Unanswered, but its replies were not all fetched"] == 1
    assert labels(build(thread, name="loose", keep_uncertain=True)) == {"a": True, "b": False}
    for author in ("host", "fan"):
        more = {"json": {"errors": [], "data": {"things": [thing(comment("x", "Two.", 9, "t1_b", author))]}}}
        assert labels(build(thread, write("more.json", more), name=author))["b"] == (author == "host")


def test_stubs_elsewhere_cast_no_doubt_and_count_towards_the_first_tier(write):
    thread = tree(top=[stub("t3_t", "x", "y")], post=POST | {"num_comments": 50})
    assert build(write("thread.json", thread), min_first_tier=4).item_count == 1


@pytest.mark.parametrize(
    ("posts", "sign"),
    [
        ([POST | {"num_comments": 4}], "the thread has comments missing"),
        ([POST, comment("x", "Thanks!", 50, "t1_lost")], "the thread has comments missing"),
        ([POST, comment("x", "[deleted]", 50, "t1_b", "[deleted]")], "a reply to it was deleted"),
        (
            [POST, comment("x", "Bye.", (1_601_510_400 - START) / 60 - 1, "t1_a", "host")],
            "the files end while the host is active",
        ),
    ],
)
def test_a_question_whose_answer_may_be_missing_gets_no_label(lines, posts, sign):
    dataset = build(lines([*posts, *COMMENTS]))
    assert labels(dataset) == {"a": True}
    assert removed(dataset)[f"Unanswered, but {sign}"] == 1


def test_a_comment_lost_before_a_question_was_asked_is_not_its_answer(lines):
    by_time = [POST, *COMMENTS, comment("x", "Thanks!", 2, "t1_lost")]
    assert labels(build(lines(by_time)))["b"] is False
    by_id = [POST, *COMMENTS, comment("gv1005", "Who?", 4), comment("x", "Thanks!", 50, "t1_gv1004")]
    assert labels(build(lines(by_id), name="ids")) == {"a": True, "gv1005": False}


def test_threads_that_all_fall_silent_at_once_were_cut_off(lines):
    others = [
        comment(f"{thread}{minute}", "Hi.", minute, f"t3_{thread}", link_id=f"t3_{thread}")
        for thread in "uv"
        for minute in (-200, 99)
    ]
    assert labels(build(lines([POST, *COMMENTS, *others]))) == {"a": True}


def test_other_subreddits_are_read_only_by_choice_and_only_their_amas(lines):
    posts = [post | {"subreddit": "science"} for post in (POST, *COMMENTS)]
    with pytest.raises(UserError, match="from r/science, which --subreddit can choose"):
        build(lines(posts))
    with pytest.raises(UserError, match=r"not an AMA.*--keep-other-threads"):
        build(lines(posts), subreddit=["science"])
    posts[0]["title"] = "Science AMA Series: bees"
    dataset = build(lines([*posts, comment("x", "Why?", subreddit="pics")]), subreddit=["r/Science"])
    assert (dataset.item_count, dataset.funnel[1]["examples"]) == (1, ["r/pics"])


def test_other_accounts_of_the_host(lines, turnout):
    more = [comment(key, f"And {key}?") for key in "cd"]
    answers = [comment(f"r{key}", "Yes.", 9, f"t1_{key}", "Bee_Keeper") for key in "bcd"]
    path = lines([POST, *COMMENTS, *more, *answers])
    assert not labels(build(path))["b"]
    assert (
        turnout("import_reddit", "named", path, "--min-first-tier", 0, "--host", "u/bee_keeper")["answered"]
        == 4
    )
    assert not labels(build(path, name="elsewhere", host=["other:bee_keeper"]))["b"]
    with pytest.raises(UserError, match="check the spelling"):
        build(path, name="typo", host=["beekeeper"])
    post = POST | {"selftext": r"With /u/Bee\_Keeper."}
    introduced = build(lines([post, *COMMENTS, *more, *answers]), name="intro")
    assert labels(introduced)["b"]
    assert "(bee_keeper)" in introduced.notes[0]
    assert not labels(build(lines([post, *COMMENTS, answers[0]]), name="thanked"))["b"]


def test_an_edit_never_reaches_a_question(lines):
    noted = comment("x", "Why wax?\n\n**EDIT:** thanks for answering!", edited=START + 9000)
    silent = comment("y", "Thanks for the answer, but why?", edited=True)
    dataset = build(lines([POST, *COMMENTS, noted, silent]), keep_long=True, keep_statements=True)
    assert dataset.questions.get(key="x").text == "Why wax?"
    assert "y" not in labels(dataset)
    assert "y" in labels(build(lines([POST, *COMMENTS, silent, comment("y", "Why?")]), name="both"))


def many_threads():
    for number in range(12):
        thread, year = f"t{number}", number % 2 * 366 * 24 * 60
        yield POST | {"id": thread, "created_utc": START + 60 * year}
        for index, text in enumerate(
            ["Why bees?", f"Why hive {number}?", f"Hive {number}. Nice.", "Thanks."]
        ):
            yield comment(f"{thread}-{index}", text, year + index, f"t3_{thread}", link_id=f"t3_{thread}")
        yield comment(f"{thread}-r", "Honey.", year + 9, f"t1_{thread}-0", "host", link_id=f"t3_{thread}")


def test_the_tables_and_examples_describe_the_corpus(lines):
    dataset = build(lines(many_threads()))
    years, ngrams = dataset.tables
    assert years["header"] == ["", "2020", "2021", "All"]
    assert [row[-1] for row in years["rows"]] == ["12", "5.00", "1.20", "2.00", "24", "50.00%"]
    assert [row[1] for row in ngrams["rows"]] == ["3", "2", "0", "0", "0"]
    shown = {step["step"]: step.get("examples") for step in dataset.funnel}
    assert shown["By the host"] == ["Honey."]
    assert len(shown["Does not end in a question mark"]) == 3


def test_order_and_the_size_of_blocks_and_parts_change_nothing(lines, monkeypatch):
    monkeypatch.setattr("pairs.reddit.condensing.SAMPLE_SIZE", 20)
    posts = list(many_threads())
    whole = build(lines(posts))
    monkeypatch.setattr("pairs.json_lines.BLOCK_BYTES", 1000)
    monkeypatch.setattr("pairs.reddit.condensing.ROWS_AT_ONCE", 10)
    monkeypatch.setattr("pairs.reddit.threads.POSTS_IN_A_PART", 8)
    random.Random(0).shuffle(posts)
    split = build(lines(posts), name="split")
    assert (split.fingerprint, split.funnel, split.tables) == (whole.fingerprint, whole.funnel, whole.tables)
    assert "random sample" in whole.tables[0]["notes"][-1]


def test_a_few_bad_lines_are_listed_but_a_cut_off_file_is_refused(lines, monkeypatch):
    monkeypatch.setattr("pairs.json_lines.BLOCK_BYTES", 10_000)
    path = lines([POST, *COMMENTS, *(comment(f"c{number}", "Hi.") for number in range(400))])
    rows = path.read_bytes().splitlines()
    rows[9], rows[199], rows[299] = b'{"id": ', b'{"x":' + b"[" * 5000, rows[299].replace(b"Hi", b"\xff")
    path.write_bytes(b"\n".join(rows))
    assert build(path).notes[0].startswith("Bad lines skipped in posts.jsonl: 3 (line 10, 200, 300).")
    path.write_bytes(b"\n".join(rows)[:-9])
    with pytest.raises(UserError, match=r"line 404: .*cut off"):
        build(path, name="cut")
    assert Dataset.with_unfinished.count() == 1


def test_a_file_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("pairs.json_lines.SMALL_FILE_BYTES", 1000)
    (tmp_path / "dump.gz").write_bytes(gzip.compress(json.dumps(POST).encode() + b"\n" * 10**6))
    with pytest.raises(UserError, match="more than 500 times its size"):
        build(tmp_path / "dump.gz")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(tree(), indent=1)[:-40], r"api.json.*line \d+"),
        (json.dumps(tree())[:200], r"api.json.*line 1"),
        (json.dumps(tree()).replace("created_utc", "when"), "with id . cannot be read"),
        (json.dumps(listing(thing(POST))), "submissions only"),
        (json.dumps(listing()), "hold no posts"),
        (json.dumps(listing({"kind": "t5", "data": {}})), "something other than posts"),
    ],
)
def test_a_bad_reply_of_the_api_is_named(write, text, message):
    with pytest.raises(UserError, match=message):
        build(write("api.json", text))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.fixed_dictionaries(
        {},
        optional={
            "body": st.none() | st.text(st.characters() | st.just("\ud83d")),
            "id": st.sampled_from(["t1_a", "b"]),
            "created_utc": st.sampled_from([5, 5.5, "5"]),
            "edited": st.sampled_from([None, True, False, 0, START, 1.5]),
            "parent_id": st.sampled_from(["t1_b", "t3_t", "t", "b", 35]),
            "is_submitter": st.sampled_from([None, True, False, "true", 1]),
        },
    )
)
def test_the_quick_reader_agrees_with_the_careful_one_or_gives_way(fields):
    block = Block(Path("dump"), 1, 1, json.dumps(COMMENTS[0] | fields).encode())
    careful, quick = post_frame(decode_block(block, Post, BadLines(block.path))), regular_posts(block)
    assert careful.height == 1
    assert quick is None or quick.equals(careful)


def test_every_real_file_imports_or_says_why_not(real_data):
    folder = real_data / "reddit"
    assert build(*folder.glob("api_*.json"), min_first_tier=100).item_count == 5
    assert build(folder / "pushshift_comments.csv", name="csv").item_count > 0
    for name, reason in {
        "RC_2005-12.zst": r"from r/reddit\.com",
        "api_listing.json": "submissions only",
    }.items():
        with pytest.raises(UserError, match=reason):
            build(folder / name, name="nothing")
