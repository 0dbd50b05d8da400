"""A ConvoKit folder. Only its utterances and conversations are opened, and never its pickles."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from errors import UserError
from pairs.json_lines import BadLines, decode_block, read_blocks
from pairs.reddit.corpus import MAX_SECONDS
from pairs.reddit.posts import Batch, Post, post_frame
from tabular.files import read_text

COMPANION = re.compile(
    r"(speakers|users|conversations|corpus|index)\.json(\.\w+)?|info\..*|vectors\..*|.*-bin\.p"
)
MAX_CHARACTERS = 1_000_000_000


class Meta(msgspec.Struct):
    title: str | None = None
    subreddit: str | None = None
    num_comments: int | None = None
    permalink: str | None = None
    is_submitter: bool | None = None
    edited: bool | float | None = None
    distinguished: str | None = None


class Conversation(Meta):
    # Newer corpora wrap the fields.
    meta: Meta | None = None


class Utterance(msgspec.Struct):
    id: str
    timestamp: float
    text: str | None = None
    speaker: str | None = None
    conversation_id: str | None = None
    reply_to: str | None = None
    meta: Meta | None = None
    # Other spellings of the three above.
    user: str | None = None
    root: str | None = None
    reply_hyphen_to: str | None = msgspec.field(default=None, name="reply-to")

    def __post_init__(self) -> None:
        if not abs(self.timestamp) < MAX_SECONDS:
            raise ValueError("timestamp is not in seconds since 1970")
        if not (self.conversation_id or self.root):
            raise ValueError("it has no conversation_id")


def without_companions(paths: Sequence[Path]) -> list[Path]:
    """Leaves out the files that lie beside a corpus's utterances."""
    corpora = {path.parent for path in paths if path.name.startswith("utterances.")}
    return [path for path in paths if path.parent not in corpora or not COMPANION.fullmatch(path.name)]


def read_convokit(path: Path, reading: Callable[[int], None], notes: list[str]) -> Iterator[Batch]:
    conversations, bad, lines = read_conversations(path.parent), BadLines(path), 0
    for block in read_blocks(path, reading):
        yield Batch(
            post_frame([as_post(each, conversations) for each in decode_block(block, Utterance, bad)])
        )
        lines = block.last_line
    bad.check(lines)
    notes += bad.notes()


def read_conversations(folder: Path) -> dict[str, Meta]:
    if not (path := min(folder.glob("conversations.json*"), default=None)):
        return {}
    try:
        found = msgspec.json.decode(
            read_text(path, MAX_CHARACTERS), type=dict[str, Conversation], strict=False
        )
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path.name} is cut off or damaged ({error}).") from None
    return {key: each.meta or each for key, each in found.items()}


def as_post(utterance: Utterance, conversations: dict[str, Meta]) -> Post:
    thread, own = utterance.conversation_id or utterance.root or "", utterance.meta or Meta()
    about = conversations.get(thread, own)
    author, subreddit = utterance.speaker or utterance.user, own.subreddit or about.subreddit
    if utterance.id == thread:
        title = about.title or own.title or ""
        count = min(max(about.num_comments or 0, 0), 2**31 - 1)
        return Post(thread, utterance.timestamp, author, subreddit, title, utterance.text, count)
    return Post(
        utterance.id,
        utterance.timestamp,
        author,
        subreddit,
        link_id=thread,
        parent_id=utterance.reply_to or utterance.reply_hyphen_to or thread,
        body=utterance.text,
        is_submitter=own.is_submitter,
        edited=own.edited,
        distinguished=own.distinguished,
        permalink=own.permalink,
    )
