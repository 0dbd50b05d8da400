"""Reads CoNLL, and Hugging Face's lists of tokens and tags, as a table with a row for each sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from errors import UserError
from tabular.json_rows import as_typed
from tabular.limits import check_size
from tabular.nested import as_list, parsed
from tabular.spans.columns import set_column
from tabular.spans.offsets import moved
from tabular.spans.tags import TAG, are_tags, tagged_spans, without_chunks
from tabular.table import Table, column_name

NAME = "CoNLL"
ENDING = re.compile(r"(?i)\.(conll\w*|bio|bioes|iob\d?)(\.(gz|bz2|xz|zst|txt))*$")
WORDS = ("tokens", "token", "words", "word", "form")
# By the name that a comment such as `# sent_id = 7` has, the column that it fills.
COMMENTS = {"id": "id", "item": "id", "sent_id": "id", "worker": "worker", "annotator": "worker"}
COMMENT = re.compile(r"# ?([\w.]+(?: \w+)?) =(?: (.*))?")
SPACES = re.compile(r"[ \t]+")
START = 20_000


@dataclass
class Sentence:
    line: int
    about: dict[str, str]
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def is_conll(name: str, text: str) -> bool:
    """Whether a text has a token and its tags on each line. A table with a header needs empty lines to be that."""
    if ENDING.search(name):
        return True
    start = text if len(text) <= START else text[:START].rpartition("\n")[0]
    if not re.search(r"(?m)[ \t](O|[BISU]-\S+)([ \t]|$)", start):
        return False
    sentences = list(_sentences(start))
    has_header = bool(_header(sentences))
    rows = [row for sentence in sentences for row in sentence.rows]
    tags = {row[place] for place in _tag_columns(rows) for row in rows if place < len(row)}
    is_tagged = any(tag[1:2] == "-" and TAG.fullmatch(tag) for tag in tags) or tags in (
        {"O"},
        {"O", "B", "I"},
    )
    return is_tagged and (len(sentences) > 1 or not has_header) and _are_words(rows)


def read_conll(name: str, text: str) -> Table:
    """The columns `text` and `spans`, or one of spans for each column of tags, and what the comments name."""
    check_size(name, cells=text.count("\n"))
    sentences = list(_sentences(text))
    header = _header(sentences)
    sentences = [sentence for sentence in sentences if sentence.rows]
    rows = [row for sentence in sentences for row in sentence.rows]
    if not (places := _tag_columns(rows)):
        raise UserError(f"{name} has no column of tags such as B-PER, I-PER and O.")
    _check_lines(name, sentences, places)
    places = without_chunks({place: {row[place] for row in rows} for place in places})
    word = _word_column(header, sentences, places[0])
    about = [key for key in ("id", "worker") if any(key in sentence.about for sentence in sentences)]
    names = [header[place] if place < len(header) else f"column_{place + 1}" for place in places]
    headings = [*about, "text", *(names if len(names) > 1 else ["spans"])]
    table = Table(name, list(map(column_name, headings)), [], [], headings=headings, layout=NAME)
    for sentence in sentences:
        words = [row[word] for row in sentence.rows]
        spans = [tagged_spans(words, [row[place] for row in sentence.rows]) for place in places]
        cells = [msgspec.json.encode(each).decode() for each in spans]
        table.rows.append([*(sentence.about.get(key, "") for key in about), " ".join(words), *cells])
        table.row_numbers.append(sentence.line)
    return table


def read_tag_lists(table: Table) -> None:
    """Where a table has lists of tokens and of their tags, put spans in the tags' place, and give it a `text`."""
    name = next((name for name in WORDS if name in table.header), None)
    if not name or not table.rows or not table.rows[0][table.header.index(name)].startswith("["):
        return
    tags = {
        place: lists
        for place, column in enumerate(table.header)
        if column not in (name, "") and (lists := _tag_lists([row[place] for row in table.rows]))
    }
    if not tags or (len(tags) == 1 and "spans" in table.header and table.header[min(tags)] != "spans"):
        return
    places = without_chunks({place: {tag for own in lists for tag in own} for place, lists in tags.items()})
    words = [list(map(as_typed, as_list(parsed(cell)))) for cell in table.column(name)]
    joined = [" ".join(own) for own in words]
    texts = table.column("text") if "text" in table.header else joined
    for place in places:
        column, cells = table.header[place], []
        for row, own in enumerate(tags[place]):
            if own and len(own) != len(words[row]):
                raise table.mistake(row, f"{column} has {len(own):,} tags for {len(words[row]):,} tokens")
            try:
                spans = moved(tagged_spans(words[row], own), joined[row], texts[row])
            except ValueError as cause:
                raise table.mistake(row, f"the list of tokens does not spell the text: {cause}") from None
            cells.append(msgspec.json.encode(spans).decode() if own else "")
        set_column(table, "spans" if len(places) == 1 else column, cells, in_place_of=column)
    set_column(table, "text", texts)
    table.records, table.layout = [], "tokens and tags"


def _tag_lists(cells: list[str]) -> list[list[str]]:
    """Each cell's tags, or nothing unless the column holds lists of them."""
    lists = []
    for cell in cells:
        tags = parsed(cell) if cell else []
        # A test set may hide its tags, as -1.
        if not isinstance(tags, list) or (any(tags) and not are_tags(map(as_typed, tags))):
            return []
        lists.append(tags if any(tags) else [])
    return lists if any(lists) else []


def _sentences(text: str) -> Iterator[Sentence]:
    """The runs of lines between empty ones."""
    sentence = Sentence(1, {})
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if line.startswith("#") and (comment := COMMENT.fullmatch(line)):
            if key := COMMENTS.get(comment[1].lower()):
                sentence.about[key] = (comment[2] or "").strip()
        elif not line.strip(" \t") or line.startswith("-DOCSTART-"):
            if sentence.rows:
                yield sentence
                sentence = Sentence(number + 1, {})
        else:
            # Between tabs, a token may hold spaces.
            row = line.rstrip(" \t").split("\t") if "\t" in line.strip() else SPACES.split(line.strip(" \t"))
            if not line.startswith("#") or any(map(TAG.fullmatch, row[1:] if "\t" in line else row[-1:])):
                sentence.line = sentence.line if sentence.rows else number
                sentence.rows.append([cell.strip(" ") for cell in row])
                sentence.lines.append(number)


def _header(sentences: list[Sentence]) -> list[str]:
    """Take the first line away, and return it, if it has no tag where the others do."""
    if not sentences or len(first := sentences[0].rows[0]) < 2:
        return []
    rows = [row for sentence in sentences[:50] for row in sentence.rows][1:]
    places = [place for place in _tag_columns(rows) if place < len(first)]
    # Annotators may be called A and B.
    if not places or all(first[place] == "O" or are_tags(first[place : place + 1]) for place in places):
        return []
    sentences[0].lines.pop(0)
    return sentences[0].rows.pop(0)


def _tag_columns(rows: list[list[str]]) -> list[int]:
    """The places at which nearly every line has a tag. A faulty line is named later, and hides no column."""
    sample = rows[:2000]
    return [
        place
        for place in range(1, min(max(map(len, sample), default=0), 200))
        if sum(place < len(row) and bool(TAG.fullmatch(row[place])) for row in sample) > 0.7 * len(sample)
    ]


def _are_words(rows: list[list[str]]) -> bool:
    """Whether the lines have tokens, and so neither sentences nor the cells of a CSV."""
    width = len(rows[0])
    alike = sum(len(row) == width and not any(cell.count(" ") > 2 for cell in row) for row in rows)
    return alike > 0.9 * len(rows)


def _check_lines(name: str, sentences: list[Sentence], places: list[int]) -> None:
    for sentence in sentences:
        for number, row in zip(sentence.lines, sentence.rows, strict=True):
            for place in places:
                if place >= len(row) or not TAG.fullmatch(row[place]):
                    found = repr(row[place][:40]) if place < len(row) else "nothing"
                    raise UserError(
                        f"{name}, line {number}: column {place + 1} has {found} in place of a tag such as B-PER or O."
                    )


def _word_column(header: list[str], sentences: list[Sentence], first_tag: int) -> int:
    """The column that is named for the tokens, or else the first that neither counts them nor names the sentence."""
    if named := [place for place, name in enumerate(header) if column_name(name) in WORDS]:
        return named[0]
    long = [sentence.rows for sentence in sentences[:200] if len(sentence.rows) > 1]
    for place in range(first_tag - 1):
        columns = [[row[place] for row in rows] for rows in long]
        if not long or not all(len(set(own)) == 1 or all(c[:1].isdecimal() for c in own) for own in columns):
            return place
    return first_tag - 1
