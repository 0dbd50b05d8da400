"""Rules about the text of posts, as expressions over a whole column."""

import polars as pl

ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}
LINK = r"\b(?i:https?://|www\.|pic\.twitter\.com/)\S*[^\s?!.,)\"”]"
ABBREVIATION = (
    r"(?i:\b(?:mrs?|ms|dr|prof|st|mt|jr|sr|vs|inc|ltd|approx|dept|gov|sen|lt|sgt|capt|vol|ft|lbs?|ph\.d)\.)"
    r"|\b(?:\p{L}\.){2,}"  # U.S., e.g.
    r"|\b[A-HJ-Z]\."  # An initial. "I." more often ends a sentence.
    r"|\b(?i:etc)\.\s*[^\s\p{Lu}]"
    r"|\b[Nn]o\. ?\d"
)
# A pause inside a sentence: "So... why?"
PAUSE = r"\.{2,}\s*(?:\p{Ll}|I\b)|^\.{2,}"
SENTENCE_BREAK = (
    r"[.!?][\"'”’)\]*]*\s+[^\w]*\w"
    r"|\?\p{L}|[.!]\p{Lu}\p{Ll}"  # The space was left out.
    r"|\w[^\w]*\n\s*\n[^\w]*\w"  # A new paragraph.
    r"|\w[^\w]*\n\s*(?:Wh(?:at|y|o|en|ere|ich)|How|Do|Did|Does|Is|Are|Have|Can|Would)(?-u:\b)"
)
# Breaks that no link or abbreviation explains. Finding one is far quicker than the whole rule.
PLAIN_BREAK = r"[!?] [A-Z]|[a-z]\.\n\n[A-Z]"
# Unicode's word boundary sends the regex engine down its slow path for any text with an accent or an emoji.
WITHIN_SENTENCE = f"{LINK}|{ABBREVIATION}|{PAUSE}".replace(r"\b", r"(?-u:\b)")


def cleaned(text: pl.Expr) -> pl.Expr:
    """Undo the API's escaping in one pass, so that a typed `&lt;` stays."""
    return text.str.replace_many({**ENTITIES, "\r\n": "\n"}).str.strip_chars()


def without_nuls(frame: pl.DataFrame) -> pl.DataFrame:
    """PostgreSQL cannot store NUL, so it is dropped for every database alike."""
    return frame.with_columns(pl.col(pl.String).str.replace_all("\0", "", literal=True))


def nul_notes(*frames: pl.DataFrame) -> list[str]:
    has_nul = pl.any_horizontal(pl.col(pl.String).str.contains("\0", literal=True)).any()
    found = any(frame.select(has_nul).item() for frame in frames)
    return ["NUL characters were removed from the posts."] if found else []


def ends_in_question_mark(text: pl.Expr) -> pl.Expr:
    return text.str.contains(r"[?？][?？!]*$")


def has_several_sentences(text: pl.Expr) -> pl.Expr:
    plainly = text.str.contains(PLAIN_BREAK)
    return plainly | pl.when(~plainly).then(text).otherwise(pl.lit("")).str.replace_all(
        WITHIN_SENTENCE, "x"
    ).str.contains(SENTENCE_BREAK)


def sentence_count(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(WITHIN_SENTENCE, "x").str.count_matches(SENTENCE_BREAK) + 1


def without_links(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(LINK, " ")


def question_count(text: pl.Expr) -> pl.Expr:
    """A run such as "?!?" closes one question."""
    return without_links(text).str.count_matches(r"[?？][?？!\s]*")


def word_count(text: pl.Expr) -> pl.Expr:
    """Handles, links, emoji and lone punctuation are not words."""
    return (
        without_links(text)
        .str.replace_all(r"\B@(?:(?:[\w-]+\.)+[a-z]{2,}\b|\w+)", " ")
        .str.count_matches(r"[\p{L}\p{N}]\S*")
    )


def quotes_a_question(text: pl.Expr) -> pl.Expr:
    quotations = without_links(text).str.extract_all(r'["“][^"“”]*["”]|«[^»]*»')
    return quotations.list.join("").str.contains("[?？]")
