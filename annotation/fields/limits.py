"""How much work one field may cost. Past a limit it is still shown whole, only more plainly."""

import time

LONGEST_FIELD = 100_000  # characters; a longer field is neither formatted nor cached
LONGEST_HIGHLIGHTED = 20_000
LONGEST_HIGHLIGHTED_LINE = 500
LONGEST_FORMULA = 2_000
MOST_FORMULA_LINES = 60
DEEPEST_NESTING = 30  # a list uses two levels, a quotation one
SECONDS = 1.0


class Budget:
    """The processor time left to one field, so that a busy server formats as much as an idle one."""

    def __init__(self) -> None:
        self._clock_end = time.monotonic() + SECONDS
        self._processor_end = time.thread_time() + SECONDS

    def is_spent(self) -> bool:
        """Whether the time is up. The wall clock is asked first, because it is much cheaper to read."""
        return time.monotonic() >= self._clock_end and time.thread_time() >= self._processor_end
