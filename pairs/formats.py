"""Recognises a file's format from its content."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from errors import UserError
from pairs.signatures import BLUESKY, PUSHSHIFT, TWEETS_V1, TWEETS_V2
from tabular.files import gather
from tabular.kinds import Format, OtherKind, first_objects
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
        raise OtherKind(path.name, found)
    return found


class Layout(NamedTuple):
    """The columns of a table that an importer reads."""

    # By role, the headings that it goes by, the likeliest first.
    headings: Mapping[str, Sequence[str]]
    required: Sequence[str]

    def columns(self, header: Collection[str]) -> dict[str, str]:
        """By role, the table's column for it."""
        found = {role: [name for name in names if name in header] for role, names in self.headings.items()}
        return {role: names[0] for role, names in found.items() if names}

    def lacking(self, header: Collection[str]) -> list[str]:
        """The roles that the importer needs, and for which the table has no column."""
        found = self.columns(header)
        return [role for role in self.required if role not in found]


def table_layouts() -> dict[str, list[Layout]]:
    """By command, the tables that it reads."""
    # The importers import this module.
    from pairs.reddit import posts, ready_table
    from pairs.tweets import table

    post = {name: (name,) for name in posts.POST}
    return {
        "import_reddit": [
            Layout(ready_table.HEADINGS, ready_table.REQUIRED),
            Layout(post, ("id", "created_utc", "link_id")),
            Layout(post, ("id", "created_utc", "title", "selftext")),
        ],
        "import_tweets": [Layout(table.HEADINGS, ("id", "text", "reply_to"))],
    }


def headings_in(layouts: Sequence[Layout]) -> list[str]:
    return [name for layout in layouts for names in layout.headings.values() for name in names]


def importer_for(paths: Sequence[str | Path]) -> str:
    """The command that reads these files. A table is a corpus only if it has all that its importer needs."""
    layouts = table_layouts()
    with gather(paths) as files:
        commands = [recognise(path).command for path in files[:MAX_LOOKED_AT]]
        if known := [command for command in commands if command != TABLE.command]:
            return known[0]
        header = table_header(files[0], headings_in([each for some in layouts.values() for each in some]))
    fitting = (command for command, some in layouts.items() if not all(each.lacking(header) for each in some))
    return next(fitting, TABLE.command)
