"""Files as Pushshift's API, pmaw and twitterscraper save them."""

import json

import polars as pl
import pytest

from errors import UserError
from pairs.formats import importer_for
from pairs.reddit import RedditSettings, import_reddit
from pairs.reddit.posts import Post
from pairs.tweets import import_tweets
from tabular import read_table

pytestmark = pytest.mark.django_db

ANSWERED = {"j2q0a01": True, "j2q0a11": False, "j2q0a21": True, "j2q0a31": False}


def comments(spell):
    """Four questions and two answers, with each parent's number spelled by a function."""

    def comment(key, parent, body, second):
        is_host = parent != "zz1abc"
        return {
            "id": key,
            "link_id": "t3_zz1abc",
            "parent_id": spell(int(parent, 36)),
            "author": "keeper" if is_host else f"fan_{key}",
            "body": body,
            "created_utc": 1672400000 + second,
            "subreddit": "IAmA",
            "is_submitter": is_host,
        }

    asked = [comment(key, "zz1abc", f"How many hives are in field {n}?", n) for n, key in enumerate(ANSWERED)]
    return asked + [comment(f"j2q0b{n}2", f"j2q0a{n}1", "About ten.", 900) for n in (0, 2)]


def answered(*paths):
    assert importer_for(paths) == "import_reddit"
    dataset = import_reddit("d", paths, RedditSettings(min_first_tier=1))
    assert dataset.items.count() == 2
    return dict(dataset.questions.values_list("key", "answered"))


@pytest.mark.parametrize("spell", [int, float, str])
@pytest.mark.parametrize("writer", ["write_csv", "write_ndjson", "write_json", "write_parquet"])
def test_a_parent_may_be_the_number_that_its_id_stands_for(tmp_path, writer, spell):
    getattr(pl.DataFrame(comments(spell)), writer)(tmp_path / "comments")
    assert answered(tmp_path / "comments") == ANSWERED


@pytest.mark.parametrize(
    ("thread", "parent", "meant"),
    [("123456", "123456", "t3_123456"), ("abc", "123456", "t1_123456"), ("abc", "13368", "t3_abc")],
)
def test_a_short_run_of_digits_is_an_id_unless_it_is_the_threads_number(thread, parent, meant):
    assert Post("x", 1.0, link_id=thread, parent_id=parent).parent_id == meant


@pytest.mark.parametrize("indent", [None, 4])
@pytest.mark.parametrize("beside", [{}, {"metadata": {"size": 3}, "error": None}, {"errors": []}])
def test_pushshifts_pages_are_read_in_one_file_or_many(tmp_path, indent, beside):
    posts = comments(int)
    pages = [
        json.dumps({"data": part} | beside, indent=indent) for part in (posts[:2], posts[2:4], posts[4:])
    ]
    (tmp_path / "1.json").write_text("\n".join(pages[:2]))
    (tmp_path / "2.json").write_text(pages[2])
    (tmp_path / "3.json").write_text('{"data": []}')
    assert answered(tmp_path) == ANSWERED
    with pytest.raises(UserError, match="which import_reddit reads"):
        read_table(tmp_path / "2.json", ["id", "text"])


def test_a_bad_post_in_a_page_is_named(lines):
    posts = comments(int)
    del posts[1]["created_utc"]
    with pytest.raises(UserError, match="post with id j2q0a11 cannot be read"):
        answered(lines([{"data": posts}]))


@pytest.mark.parametrize("heading", ["parent_tweet_id", "parent_status_id", "reply_to_tweet_id"])
def test_twitterscrapers_parent_is_the_prior_tweet(tmp_path, heading):
    (path := tmp_path / "tweets.csv").write_text(
        f'"tweet_id";"text";"has_media";"is_reply_to";"{heading}"\n'
        '"1204535068812812281";"My train is late";"False";"False";""\n'
        '"1204535068812812283";"When is that line ever on time?";"False";"True";"1204535068812812281"\n'
    )
    assert importer_for([path]) == "import_tweets"
    assert "My train is late" in import_tweets("d", [path]).items.get().fields.values()
