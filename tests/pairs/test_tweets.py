import pytest

from annotation.models import Item
from errors import UserError
from pairs.tweets import TweetSettings, import_tweets

pytestmark = pytest.mark.django_db

ROOT, QUESTION = "1234567890123456789", "Is there a bus at night?"


def tweet(key, text=QUESTION, parent=ROOT, **more):
    fields = {"id_str": key, "text": text, "in_reply_to_status_id_str": parent}
    return fields | {"lang": "en", "user": {"verified": False}} | more


THREAD = [tweet(ROOT, "AT&amp;T &lt;b&gt; 😀", None), tweet("2", f"@tram_fan {QUESTION}")]


def test_a_reply_is_stored_with_its_prior_tweet(lines):
    item = import_tweets("tweets", [lines(THREAD)]).items.get()
    assert (item.key, item.thread, item.fields["text"]) == ("2", ROOT, f"@tram_fan {QUESTION}")
    assert item.dataset.columns.context_of(item.fields) == [["Prior tweet", "AT&T <b> 😀"]]


@pytest.mark.parametrize(
    ("change", "step", "settings"),
    [
        ({"lang": "fr"}, "Not in English", {"language": "any"}),
        ({"text": "@a @b Is there a bus?"}, "Fewer than 5 words", {"min_words": 4}),
        ({"retweeted_status": tweet("9")}, "Retweet or quoted question", {"keep_retweets": True}),
        ({"text": f"RT @a: {QUESTION}"}, "Retweet or quoted question", {"keep_retweets": True}),
        ({"text": f"“{QUESTION}” ha"}, "Retweet or quoted question", {"keep_retweets": True}),
        ({"text": f"{QUESTION} http://t.co/x"}, "Has a link or media", {"keep_links": True}),
        ({"extended_entities": {"media": [{}]}}, "Has a link or media", {"keep_links": True}),
        ({"text": f"{QUESTION} When?"}, "More than one question", {"keep_multiple_questions": True}),
        ({"user": {"verified": True}}, "From a verified account", {"keep_verified": True}),
        ({"parent": None}, "Not a reply", {"keep_without_prior": True}),
        ({"parent": "404"}, "Prior tweet is not in the files", {"keep_without_prior": True}),
        ({"parent": "2"}, "Prior tweet does not start the thread", {"keep_deep_replies": True}),
    ],
)
def test_each_filter_removes_its_tweet_unless_it_is_loosened(lines, change, step, settings):
    path = lines([*THREAD, tweet("3", **change)])
    funnel = import_tweets("strict", [path]).funnel
    assert [each["step"] for each in funnel if each["removed"]] == ["No question mark", step]
    assert import_tweets("loose", [path], TweetSettings(**settings)).item_count == 2


def test_a_deep_reply_belongs_to_the_thread_of_its_root(lines):
    path = lines([*THREAD, tweet("3", "No.", "2"), tweet("4", parent="3")])
    dataset = import_tweets("deep", [path], TweetSettings(keep_deep_replies=True))
    assert dataset.items.get(key="4").thread == ROOT


def test_the_whole_text_wins_over_a_truncated_one(lines):
    copies = [tweet("3", "Is there…"), tweet("3", "Is there…", extended_tweet={"full_text": QUESTION})]
    assert import_tweets("tweets", [lines([THREAD[0], *copies])]).items.get().fields["text"] == QUESTION


def test_ids_stay_exact(lines):
    rounded_beside_exact = THREAD[0] | {"id": float(ROOT)}
    numbers_only = tweet(None, parent=None, id=int(ROOT) + 1, in_reply_to_status_id=int(ROOT))
    item = import_tweets("tweets", [lines([rounded_beside_exact, numbers_only])]).items.get()
    assert (item.key, item.thread) == ("1234567890123456790", ROOT)
    with pytest.raises(UserError, match=r"line 3.*rounded"):
        import_tweets("other", [lines([*THREAD, tweet(None, id=float(ROOT))])])


def test_notices_and_unknown_facts_are_noted(lines):
    path = lines([{"delete": {}}, THREAD[0], tweet("2", lang=None, user=None)])
    dataset = import_tweets("tweets", [path])
    assert (dataset.item_count, len(dataset.notes)) == (1, 3)


def test_a_table_is_sent_to_the_command_that_reads_it(lines):
    with pytest.raises(UserError, match="import_items reads tables"):
        import_tweets("tweets", [lines([{"id": 1, "text": QUESTION}])])


def test_real_tweets(turnout, real_data):
    result = turnout("import_tweets", "tweets", real_data / "tweets/rumoureval_v1.jsonl.gz")
    assert result["funnel"][0]["left"] == 5568
    assert 300 < result["items"] < 558
    assert all(
        "?" in f["text"] and "&amp;" not in f["text"] and f["prior"]
        for f in Item.objects.values_list("fields", flat=True)
    )
