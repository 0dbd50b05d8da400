"""How a record of Reddit, Twitter or Bluesky is told from a row of someone's own table."""

from tabular.kinds import Format, Record

REPLY_TO = (
    *("reply_to", "reply_to_id", "replyto", "in_reply_to", "in_reply_to_id", "in_reply_to_tweet_id"),
    *("in_reply_to_status_id", "inreplytotweetid", "reply_to_status_id", "parent", "parent_id"),
    *("parent_tweet_id", "parent_status_id", "reply_to_tweet_id", "referenced_tweets.replied_to.id"),
)
POST_FIELDS = frozenset({"id", "text", "user", "thread", "title", "created_utc", "parent_id"})


def is_v2(record: Record) -> bool:
    """Whether this is a tweet, or a page of tweets, from the v2 API."""
    keys = record.keys()
    if keys <= {"data", "includes", "meta", "errors", "matching_rules", "__twarc"}:
        first = data[0] if isinstance(data := record.get("data"), list) and data else data
        return bool(keys - {"data", "meta"}) or (isinstance(first, dict) and {"id", "text"} <= first.keys())
    if keys & {"__twarc", "referenced_tweets", "edit_history_tweet_ids"}:
        return True
    from_the_api = bool(keys & {"conversation_id", "public_metrics", "created_at"})
    return from_the_api and {"id", "text", "author_id"} <= keys and not keys & {*REPLY_TO, "label"}


def is_bluesky(record: Record) -> bool:
    """Whether this is a Bluesky post, or a feed, thread or event that holds one."""
    if isinstance(commit := record.get("commit"), dict):
        return "rkey" in commit
    inner = record
    for key in ("feed", "posts", "records", "thread", "post"):
        value = inner.get(key)
        value = value[0] if isinstance(value, list) and value else value
        inner = value if isinstance(value, dict) else inner
    return str(inner.get("uri")).startswith("at://") and not inner.keys() & REPLY_TO


def is_pushshift(record: Record) -> bool:
    """Whether this is a page of posts from the API of Pushshift or its successors. The last page is empty."""
    match record.get("data"):
        case [{"link_id": _, "body": _} | {"title": _, "created_utc": _}, *_]:
            return True
        case []:
            return record.keys() <= {"data", "metadata", "error"}
    return False


TWEETS_V1 = Format(
    "API v1.1 tweets",
    lambda record: bool(record.keys() & {"id_str", "in_reply_to_status_id", "search_metadata", "statuses"}),
    "import_tweets",
    POST_FIELDS,
)
TWEETS_V2 = Format("API v2 tweets", is_v2, "import_tweets", POST_FIELDS)
BLUESKY = Format("Bluesky posts", is_bluesky, "import_tweets", POST_FIELDS)
REDDIT_POSTS = Format(
    "a Reddit dump",
    lambda record: {"link_id", "body"} <= record.keys() or {"selftext", "created_utc"} <= record.keys(),
    "import_reddit",
    POST_FIELDS,
    as_table=True,
)
REDDIT_REPLY = Format(
    "a reply from Reddit's API",
    lambda record: {"kind", "data"} <= record.keys(),
    "import_reddit",
    POST_FIELDS,
)
PUSHSHIFT = Format("a reply from Pushshift's API", is_pushshift, "import_reddit", POST_FIELDS)
CORPUS_FORMATS = [REDDIT_POSTS, REDDIT_REPLY, PUSHSHIFT, TWEETS_V1, TWEETS_V2, BLUESKY]
