"""Turns a post as Reddit stores it into the words that its first readers saw."""

import html
import re
from functools import reduce
from operator import or_

import polars as pl

from pairs.reddit.corpus import GONE
from pairs.text import cleaned

# "EDIT: thanks for answering!" and all that follows. Without a colon, the word must start a line or shout.
EDIT_WORD = (
    r"(?:(?:ninja|late|final|quick|big|small|second|last|\d\w*) )?(?:edit(?:ed)?(?: to add)?|update|eta)"
)
EDIT_NOTE = (
    rf"(?s)(?:(?:^|\n|(?<end>[?!.)]))[ *_^(\[#~-]*(?i:{EDIT_WORD}) ?#?\d*[*_ ]*(?:[:;–—\])]|-[ -])"
    r"|(?:\n|(?<mark>\?))[ *_^(\[#~-]*(?i:edit)\d*[*_)\],.]*\s|\n[Ee]:"
    r"|\s[*_^(\[]*(?:EDIT ?\d*[*_)\] ]*[:,.\s-]|(?i:edit) ?\d*[*_]*:)).*"
)
# Hosts often put their news above the intro, which is then not to be cut off with it.
NOTES_ON_TOP = rf"^(?:[\W_]*(?i:{EDIT_WORD}) ?#?\d*[*_ ]*[:–—-].*)+"
MARKDOWN = {
    # A link's words may run over a line, and its address be padded with spaces or cut off by the text's end.
    r"!?\[([^\[\]\n]+(?:\n[^\[\]\n]+)?)\] ?\( *(?:https?:|www\.|/|#)(?:\\.|\([^()\s]*\)|[^()\s])*"
    r'(?: "[^"\n]*")? *(?:\)|$)': "${1}",
    r"(?m)^ *(?:#{1,6} +|(?:> *)+([^!\d=<]))|>!|!<": "${1}",
    r"~~([^~\n]+)~~|`([^`\n]+)`|\^+\(([^()\n]+)\)|(^|\s)\^+(\w)": "${1}${2}${3}${4}${5}",
    r"(^|[^\w\\*])\*{2,3}([^*\s](?:[^*\n]*[^*\s\\])?)\*{2,3}": "${1}${2}",
    r"(^|[^\w\\*])\*([^*\s](?:[^*\n]*[^*\s\\])?)\*": "${1}${2}",
    r"(^|\s)_{1,2}([^_\s](?:[^_\n]*[^_\s\\])?)_{1,2}([\s?!.,]|$)": "${1}${2}${3}",
    r"\\([\\*_~^#>\[\]().`-])": "${1}",
}
# Those that a writer types for Reddit to show as a character. The API's own escapes are undone by then.
TYPED_ENTITY = (
    r"&(?:#\d{2,7}|#[xX][0-9a-fA-F]{2,6}|nbsp|[mn]dash|hellip|[lr][sd]quo|apos|[a-zA-Z](?:acute|grave|uml));"
)
# Most posts have none of these, and so skip the rest. Searching for up to three bytes, or for whole strings,
# is vectorised, so four searches are quicker than one.
SIGNS_OF_MARKUP = (
    r"[&*_]",
    r"[\\^>]",
    r"[`\r\x00]",
    r"\]\(|\] \(|~~|# |[Ee]dit|EDIT|[Uu]pdate|UPDATE|ETA|[Ee]ta:|[Ee]:|\x{200B}",
)


def readable(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The plain texts, and whether a note of an edit was cut from each."""
    texts = texts.fill_null("").str.strip_chars()
    places = reduce(or_, map(texts.str.contains, SIGNS_OF_MARKUP)).arg_true()
    # Reddit's editor writes an empty paragraph as a zero-width space, which readers never see.
    visible = pl.col("text").str.replace_all(r"&(?:amp;)?#x200[bB];|[\x00\x{200B}]", "")
    plain = pl.col("text").str.replace(EDIT_NOTE, "${end}${mark}")
    for pattern, kept in MARKDOWN.items():
        plain = plain.str.replace_all(pattern, kept)
    marked = (
        pl.LazyFrame({"text": texts.gather(places)})
        .select(text=cleaned(visible))
        .select(text=plain.str.strip_chars(), noted=pl.col("text").str.contains(EDIT_NOTE))
        .collect()
    )
    noted = pl.repeat(False, len(texts), eager=True).scatter(places, marked["noted"])
    return texts.scatter(places, without_entities(marked["text"])), noted


def without_entities(texts: pl.Series) -> pl.Series:
    places = texts.str.contains(TYPED_ENTITY).arg_true()
    shown = [
        re.sub(TYPED_ENTITY, lambda found: html.unescape(found[0]).replace("\xa0", " "), text).strip()
        for text in texts.gather(places)
    ]
    return texts.scatter(places, pl.Series(shown, dtype=pl.String))


def with_readable_headings(threads: pl.DataFrame) -> pl.DataFrame:
    """A title is never Markdown."""
    intro = pl.lit(readable(threads["intro"].str.replace(NOTES_ON_TOP, ""))[0])
    return threads.with_columns(
        title=cleaned(pl.col("title").str.replace_all("\0", "", literal=True)).replace("", None),
        intro=pl.when(intro.is_in(GONE)).then(pl.lit("")).otherwise(intro),
    )
