import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from errors import UserError
from jobs.progress import silent
from pairs.formats import importer_for
from pairs.tweets import TweetSettings, import_tweets
from pairs.tweets.building import draft_question_tweets
from pairs.tweets.reading import read_posts

pytestmark = pytest.mark.django_db

ROOT, REPLY = "1234567890123456789", "1234567890123456791"
PRIOR, QUESTION = "The café is closed", "Is there a bus at night?"


def as_lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


V1 = [
    {"id_str": ROOT, "full_text": PRIOR, "lang": "en"},
    {"id_str": REPLY, "full_text": QUESTION, "lang": "en", "in_reply_to_status_id_str": ROOT},
]
V2_ROOT = {"id": ROOT, "text": PRIOR, "author_id": "1", "conversation_id": ROOT}
V2_REPLY = {"id": REPLY, "text": QUESTION, "author_id": "2", "conversation_id": ROOT, "lang": "en"}
REPLIED = {"type": "replied_to", "id": ROOT}
V2_PAGE = {"data": [V2_REPLY | {"referenced_tweets": [REPLIED]}], "includes": {"tweets": [V2_ROOT]}}
TWEETS = {
    "v1 lines": as_lines(*V1),
    "v1 array": json.dumps(V1),
    "v1 indented array": json.dumps(V1, indent=2),
    "v1 search page": as_lines({"statuses": V1, "search_metadata": {}}),
    "v1 numbers": json.dumps(
        [
            {"id": int(ROOT), "text": PRIOR, "in_reply_to_status_id": None},
            {"id": int(REPLY), "text": QUESTION, "in_reply_to_status_id": int(ROOT)},
        ]
    ),
    "v2 page": as_lines(V2_PAGE),
    "v2 after an error line": as_lines({"errors": [{"title": "Not Found"}]}, V2_PAGE),
    "v2 stream": json.dumps(V2_PAGE | {"data": V2_PAGE["data"][0]}, indent=1),
    "v2 flattened": as_lines(V2_REPLY | {"author": {}, "referenced_tweets": [V2_ROOT | REPLIED]}),
    "v2 long post": as_lines(
        V2_ROOT, V2_REPLY | {"text": "Is…", "note_tweet": {"text": QUESTION}, "referenced_tweets": [REPLIED]}
    ),
    "csv": f"Tweet ID;Text;Reply to\n{ROOT};{PRIOR};NA\n{REPLY};{QUESTION};{ROOT}\n",
    "thousands marked": f'id,text,reply_to\n{ROOT},{PRIOR},\n{REPLY},{QUESTION},"{int(ROOT):,}"\n',
    "json table": as_lines(
        {"id": int(ROOT), "text": PRIOR, "author_id": 1, "reply_to": None},
        {"id": int(REPLY), "text": QUESTION, "author_id": 2, "reply_to": int(ROOT)},
    ),
}


def uri(key):
    return f"at://did:plc:a/app.bsky.feed.post/{key}"


def view(key, text, **more):
    return {
        "uri": uri(key),
        "author": {"handle": "a.test"},
        "record": {"text": text, "langs": ["en-GB"]} | more,
    }


ANSWERING = {"root": {"uri": uri("r")}, "parent": {"uri": uri("r")}}
SKY_ROOT, SKY_REPLY = view("r", "R &amp; D"), view("q", QUESTION, reply=ANSWERING)
BLOCKED = {"uri": uri("b"), "blocked": True}
BLUESKY = {
    "posts": as_lines(SKY_ROOT, SKY_REPLY),
    "search": as_lines({"posts": [SKY_REPLY, SKY_ROOT]}),
    "feed": as_lines({"feed": [{"post": SKY_REPLY, "reply": {"root": SKY_ROOT, "parent": SKY_ROOT}}]}),
    "thread": json.dumps({"thread": {"post": SKY_ROOT, "replies": [BLOCKED, {"post": SKY_REPLY}]}}, indent=2),
    "thread from below": as_lines({"post": SKY_REPLY, "parent": {"post": SKY_ROOT}}),
    "records": as_lines(
        {"records": [{"uri": p["uri"], "value": p["record"]} for p in (SKY_ROOT, SKY_REPLY)]}
    ),
    "jetstream": as_lines(
        *(
            {
                "did": "did:plc:a",
                "commit": {"collection": "app.bsky.feed.post", "rkey": k, "record": p["record"]},
            }
            for k, p in (("r", SKY_ROOT), ("q", SKY_REPLY))
        )
    ),
}


@pytest.fixture
def write(tmp_path):
    def write(content, name="file"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def draft(*paths, **options):
    posts, notes = read_posts(paths, silent)
    return draft_question_tweets(posts, TweetSettings(**options), [], notes)


@pytest.mark.parametrize("form", TWEETS)
def test_every_form_of_tweets_gives_the_same_item(write, form):
    (item,) = draft(write(TWEETS[form])).items
    assert item[:3] == (REPLY, {"prior": PRIOR, "text": QUESTION}, ROOT)
    assert importer_for([write(TWEETS[form])]) == "import_tweets"


@pytest.mark.parametrize("form", BLUESKY)
def test_every_form_of_bluesky_gives_the_same_item(write, form):
    (item,) = draft(write(BLUESKY[form])).items
    assert item[:3] == (uri("q"), {"prior": "R &amp; D", "text": QUESTION}, uri("r"))


LINK = [{"features": [{"uri": "https://example.org"}]}]


@pytest.mark.parametrize(
    ("record", "step"),
    [
        (view("q", QUESTION, reply=ANSWERING, langs=["de", "eng"]), "Not in English"),
        (view("q", "@a.bsky.social is it so, then?", reply=ANSWERING), "Fewer than 5 words"),
        ({"post": SKY_REPLY, "reason": {"$type": "x#reasonRepost"}}, "Retweet or quoted question"),
        (view("q", QUESTION, reply=ANSWERING, facets=LINK), "Has a link or media"),
        (view("q", QUESTION, reply=ANSWERING, embed={"images": []}), "Has a link or media"),
        (SKY_REPLY | {"author": {"verification": {"verifiedStatus": "valid"}}}, "From a verified account"),
        (V2_REPLY | {"referenced_tweets": [REPLIED | {"type": "retweeted"}]}, "Retweet or quoted question"),
        (V2_REPLY | {"referenced_tweets": [REPLIED | {"type": "quoted"}]}, "Has a link or media"),
        (
            {"data": V2_REPLY, "includes": {"users": [{"id": "2", "verified": True}]}},
            "From a verified account",
        ),
    ],
)
def test_the_filters_see_each_formats_evidence(write, record, step):
    assert [each["step"] for each in draft(write(as_lines(record))).funnel if each["removed"]] == [step]


def test_a_filter_with_no_evidence_is_skipped_and_named(write):
    result = draft(write(TWEETS["csv"]))
    assert result.notes == [
        "Filters skipped because the files do not say: Not in English; From a verified account."
    ]
    assert "Not in English" not in [each["step"] for each in result.funnel]


def test_a_tweet_that_only_came_as_context_is_no_item(write):
    page = V2_PAGE | {"includes": {"tweets": [V2_ROOT | {"text": "Who has shut the café today?"}]}}
    assert [item.key for item in draft(write(as_lines(page)), keep_without_prior=True).items] == [REPLY]


def test_formats_mix_in_a_folder_or_an_archive_and_add_nothing_twice(write, tmp_path_factory):
    paths = [write(content, name) for name, content in [*TWEETS.items(), ("sky", BLUESKY["feed"])]]
    archive = tmp_path_factory.mktemp("packed") / "all.zip"
    with zipfile.ZipFile(archive, "w") as packing:
        for number, path in enumerate(reversed(paths)):
            packing.write(path, f"day/{number:02}")
    dataset = import_tweets("all", [paths[0].parent])
    assert list(dataset.items.values_list("key", flat=True)) == [REPLY, uri("q")]
    assert import_tweets("all", [archive]) == dataset


def test_a_bad_line_among_many_is_skipped_and_listed(write):
    result = draft(write("<html>502 Bad Gateway\n".join([TWEETS["v1 lines"] * 60] * 2)))
    assert len(result.items) == 1
    assert "line 121" in result.notes[0]


def test_what_one_copy_knows_applies_to_all(write):
    paths = write(TWEETS["csv"], "a"), write(as_lines(V1[1] | {"user": {"verified": True}}), "b")
    assert draft(*paths).items == draft(*paths[::-1]).items == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "id,text,reply_to\n1,a,\n2,b,1.234567890123457e+18\n",
            "row 3: a spreadsheet has rounded the reply_to",
        ),
        ("id,text,reply_to\n1234567890123450000,a,\n1234567890123990000,b,\n", "row 2: a spreadsheet has"),
        ("id,text,reply_to,verified\n1,a,,maybe\n", "row 2: verified is 'maybe'"),
        ('[{"id": 1.2e18, "text": "a", "in_reply_to_status_id": 1}]', "object 1.*rounded"),
        (TWEETS["v1 indented array"][:-30], "line 11: this is not valid JSON"),
        ('{"id": "a", "link_id": "t3_b", "body": "Why?"}', "a Reddit dump, which import_reddit reads"),
        ("id,parent_id,link_id,body\na,t3_b,t3_b,Why?\n", "a Reddit dump, which import_reddit reads"),
        ("item,worker,label\n1,a,yes\n", "votes, which import_votes reads"),
        (b"%PDF-1.7\n\xe2\xe3", "a PDF"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(write, content, message):
    with pytest.raises(UserError, match=message):
        import_tweets("bad", [write(content)])


@pytest.mark.parametrize(
    ("content", "command"),
    [
        ("Spring batch\nid,text,label\n1,a,b\n", "import_items"),
        ('{"id": 1, "text": "a", "author_id": 2, "label": "b"}', "import_items"),
        ("thread_id,question,Answered\n1,a,1\n", "import_reddit"),
        ("id,parent_id,link_id,body,created_utc\na,t3_b,t3_b,Why?,1\n", "import_reddit"),
        ("id,text,Answered\n1,a,1\n", "import_items"),
        ("review_id,review,parent_id\n1,a,2\n", "import_items"),
        ('[\n {"kind": "Listing",\n  "data": {}}]', "import_reddit"),
        (BLUESKY["thread"], "import_tweets"),
    ],
)
def test_the_content_chooses_the_importer(write, content, command):
    assert importer_for([write(content)]) == command


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], derandomize=True, deadline=None)
@given(
    st.sampled_from([*TWEETS.values(), *BLUESKY.values()]),
    st.integers(0, 400),
    st.binary(max_size=8) | st.sampled_from([b"null", b"[]", b"{}", b'"', b"\\ud83d", b"\\u0000"]),
)
def test_damage_gives_items_or_a_named_error(write, content, cut, noise):
    try:
        items = draft(write(content.encode()[:cut] + noise + content.encode()[cut + 2 :])).items
    except UserError:
        return
    assert all("?" in item.fields["text"] and "\0" not in item.fields["text"] for item in items)


def test_real_twarc2_files_agree(real_data):
    flat, pages = (
        draft(real_data / f"tweets/twarc2_{form}.jsonl", keep_without_prior=True, keep_retweets=True)
        for form in ("flat", "noflat")
    )
    assert flat.items and flat == pages
