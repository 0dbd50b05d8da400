"""The fields that a comparison or a ranking sets side by side."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from annotation.media.kinds import MEDIA_FORMATS
from annotation.questions.showing import Showing
from annotation.questions.shown import Shown

Format = Literal["text", "markdown", "code", "chat", "image", "audio"]


class Panes(NamedTuple):
    """Fields that stand side by side, unnamed and in a drawn order."""

    columns: tuple[str, ...]
    format: Format
    language: str
    # For images and audio: the column that describes each.
    alt: tuple[str, ...] = ()

    @property
    def noun(self) -> str:
        """The name of the word that numbers them, as in "Image 2"."""
        return self.format if self.format in MEDIA_FORMATS else "text"

    def field(self, column: str) -> Shown:
        """One of them, as a field of its own."""
        alt = dict(zip(self.columns, self.alt, strict=False)).get(column, "")
        return Shown(column, "", self.format, self.language, alt)

    def name_of(self, column: str, texts: Mapping[str, str], item: Showing) -> str:
        """What the page calls one of these texts."""
        return f"{item.words[self.noun]} {item.panes_before + item.order(texts).index(column) + 1}"
