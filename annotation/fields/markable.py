"""A text as it is shown for marking, and the way between its offsets and those of the stored text."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache

from annotation.fields.handles import HANDLE, stand_in
from tabular.spans.tokens import characters, tokens

Place = tuple[int, int]
# Browsers and HITs drop or join these, which would shift all that follows. Each gets one harmless character.
LONE_RETURN = re.compile(r"\r(?!\n)")
CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
STARTS, GOES_ON, GAP = "w", ".", "_"


class Markable:
    """`text` is what the worker sees. Its offsets differ from the stored ones only by masked handles.

    A page knows only its own offsets, since the stored ones would tell how long each handle is.
    """

    def __init__(self, stored: str, masks_handles: bool, by_word: bool) -> None:
        self._cut = tokens if by_word else characters
        # Where each handle stands in the stored text, and in the shown one.
        self._stored: list[Place] = []
        self._shown: list[Place] = []
        parts, done, shift = [], 0, 0
        for handle in HANDLE.finditer(stored) if masks_handles else ():
            masked = stand_in(handle)
            self._stored.append(handle.span())
            self._shown.append((handle.start() + shift, handle.start() + shift + len(masked)))
            parts += [stored[done : handle.start()], masked]
            done, shift = handle.end(), shift + len(masked) - len(handle[0])
        self.text = CONTROL.sub(" ", LONE_RETURN.sub("\n", "".join([*parts, stored[done:]])))

    @cached_property
    def units(self) -> str:
        """For each code point: whether it STARTS what is selected as a whole, GOES_ON with that, or is a GAP."""
        marks = [GAP] * len(self.text)
        for start, end in [*self._cut(self.text), *self._shown]:
            marks[start:end] = STARTS + GOES_ON * (end - start - 1)
        for _, end in self._shown:
            if marks[end : end + 1] == [GOES_ON]:
                marks[end] = STARTS
        return "".join(marks)

    def snapped(self, start: int, end: int) -> Place | None:
        """The whole units that a selection touches. None if it has only gaps."""
        touched = self.units[start:end]
        if not touched.strip(GAP):
            return None
        start, end = end - len(touched.lstrip(GAP)), start + len(touched.rstrip(GAP))
        while self.units[end : end + 1] == GOES_ON:
            end += 1
        return self.units.rindex(STARTS, 0, start + 1), end

    def in_stored(self, start: int, end: int) -> Place:
        return _moved(start, end, self._shown, self._stored)

    def in_shown(self, start: int, end: int) -> Place:
        return _moved(start, end, self._stored, self._shown)


@lru_cache(maxsize=64)
def markable(stored: str, masks_handles: bool, by_word: bool) -> Markable:
    """Cached, since a text is cut up once for its page and again for its answer."""
    return Markable(stored, masks_handles, by_word)


def _moved(start: int, end: int, here: list[Place], there: list[Place]) -> Place:
    """A span in the other text. One that has part of a handle takes all of it."""
    before_start = bisect_right(here, start, key=lambda place: place[0]) - 1
    before_end = bisect_left(here, end, key=lambda place: place[0]) - 1
    if before_start >= 0:
        past = start - here[before_start][1]
        start = there[before_start][0] if past < 0 else there[before_start][1] + past
    if before_end >= 0:
        end = there[before_end][1] + max(end - here[before_end][1], 0)
    return start, end
