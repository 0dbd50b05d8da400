"""The kinds of task. Each is one module, and one line here."""

from annotation.kinds import label, pair, scale
from annotation.kinds.base import TaskKind

KINDS: dict[str, TaskKind] = {"label": label.KIND, "pair": pair.KIND, "scale": scale.KIND}
