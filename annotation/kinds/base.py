import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from annotation.models import Item, Study


class Choice(NamedTuple):
    value: str
    text: str
    help: str = ""
    # Whether the text is somebody's post, not the researcher's wording.
    is_post: bool = False


@dataclass(frozen=True)
class TaskKind:
    dataset_kind: str
    # An item's choices, in the order given.
    choices: Callable[[Study, Item, str], list[Choice]]
    # The orders in which they may stand.
    orders: tuple[str, ...] = ("",)

    def draw_order(self) -> str:
        return secrets.choice(self.orders)
