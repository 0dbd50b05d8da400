import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotation.models import Item, Study


class Choice(NamedTuple):
    value: str
    text: str
    help: str = ""
    # Whether the text is somebody's post, not the researcher's wording.
    is_post: bool = False


@dataclass(frozen=True)
class TaskKind:
    title: str
    dataset_kind: str
    # An item's choices, in the order given.
    choices: Callable[[Study, Item, str], list[Choice]]
    # The fields of a design that a new study of this kind starts from.
    start: dict[str, Any]
    # The orders in which they may stand.
    orders: tuple[str, ...] = ("",)

    def draw_order(self) -> str:
        return secrets.choice(self.orders)
