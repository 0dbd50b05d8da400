"""One item as one worker sees it: its fields, and the order in which things stand."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from annotation.fields.handles import mask_handles

if TYPE_CHECKING:
    from annotation.words import Words

# A draw is a string that decides every order on an item. Any but these is a secret seed.
AS_GIVEN, REVERSED = "AB", "BA"
# A draw that starts so goes by the texts themselves, so that it can be public and still betray no column.
BY_TEXT = "~"


@dataclass(frozen=True, slots=True)
class Showing:
    fields: Mapping[str, str]
    words: "Words"
    draw: str = AS_GIVEN
    # The draw by whose places a form names things, where that is not the one on the screen, as on a HIT.
    naming: str = ""
    masks_handles: bool = False
    key: str = ""
    # By column, the address of its image or sound, where it is made for a page.
    files: Mapping[str, str] = field(default_factory=dict)
    # How many panes of the same kind stand above those of the question at hand.
    panes_before: int = 0

    @property
    def mask(self) -> Callable[[str], str]:
        """What turns a stored text into the one that is shown."""
        return mask_handles if self.masks_handles else str

    def order(self, texts: Mapping[str, str]) -> list[str]:
        """The names of these texts, in the order on the screen."""
        return _drawn(texts, self.draw)

    def places(self, texts: Mapping[str, str]) -> dict[str, str]:
        """By name, what a form calls each text: "1", "2" and so on. A name would give its column away."""
        return {name: str(place) for place, name in enumerate(_drawn(texts, self.naming or self.draw), 1)}

    def texts(self, columns: list[str]) -> dict[str, str]:
        return {column: self.fields.get(column, "") for column in columns}


def _drawn(texts: Mapping[str, str], draw: str) -> list[str]:
    if draw in ("", AS_GIVEN):
        return list(texts)
    if draw == REVERSED:
        return list(reversed(list(texts)))
    by_text = draw.startswith(BY_TEXT)
    return sorted(
        texts,
        key=lambda name: hashlib.sha256(f"{draw}\n{texts[name] if by_text else name}".encode()).digest(),
    )
