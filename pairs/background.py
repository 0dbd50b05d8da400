"""Keeps every core busy. Threads will do, since polars lets go of the interpreter while it works."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


def in_background(work: Callable[[Given], Made], inputs: Iterable[Given], ahead: int = 2) -> Iterator[Made]:
    """As `map`, but working on a few inputs ahead. `Executor.map` would read them all at once."""
    with ThreadPoolExecutor(ahead) as pool:
        pending: deque[Future[Made]] = deque()
        for each in inputs:
            pending.append(pool.submit(work, each))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
