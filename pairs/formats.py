"""Recognises a file's format from its content."""

from collections.abc import Collection, Sequence
from pathlib import Path

from errors import UserError
from pairs.signatures import BLUESKY, PUSHSHIFT, REPLY_TO, TWEETS_V1, TWEETS_V2
from tabular.files import gather
from tabular.kinds import Format, first_objects
from tabular.loading import table_header

REDDIT_DUMP = Format(
    "a Reddit dump",
    lambda record: (
        "answered" not in record and ("link_id" in record or {"title", "created_utc"} <= record.keys())
    ),
    "import_reddit",
)
REDDIT_API = Format(
    "a reply from Reddit's API",
    lambda record: {"kind", "data"} <= record.keys() or record.keys() == {"json"},
    "import_reddit",
)
CONVOKIT = Format(
    "a ConvoKit corpus",
    lambda record: (
        {"text", "timestamp"} <= record.keys()
        and bool(record.keys() & {"speaker", "user"})
        and bool(record.keys() & {"conversation_id", "root"})
    ),
    "import_reddit",
)
TABLE = Format("a table", lambda record: False, "import_items")

JSON_FORMATS = [REDDIT_DUMP, CONVOKIT, TWEETS_V1, REDDIT_API, PUSHSHIFT, TWEETS_V2, BLUESKY]

# Columns that mark a table as more than a list of items. The first that is found decides.
TABLE_SIGNS = {"import_reddit": {"answered", "link_id", "selftext"}, "import_tweets": set(REPLY_TO)}
MAX_LOOKED_AT = 10


def recognise(path: Path) -> Format:
    """Whatever is no known kind of JSON is left to the table reader."""
    records = first_objects(path)
    return next((each for record in records for each in JSON_FORMATS if each.fits(record)), TABLE)


def accepted_format(path: Path, accepted: Collection[Format]) -> Format:
    """The file's format, which must be one that the caller reads."""
    if not path.stat().st_size:
        raise UserError(f"{path.name} is empty.")
    found = recognise(path)
    if found not in accepted:
        raise UserError(f"{path.name} looks like {found.description}, which {found.command} reads.")
    return found


def importer_for(paths: Sequence[str | Path]) -> str:
    """The command that reads these files."""
    with gather(paths) as files:
        commands = [recognise(path).command for path in files[:MAX_LOOKED_AT]]
        if known := [command for command in commands if command != TABLE.command]:
            return known[0]
        header = set(table_header(files[0], [*set().union(*TABLE_SIGNS.values()), "id", "text", "question"]))
    return next((command for command, names in TABLE_SIGNS.items() if header & names), TABLE.command)
