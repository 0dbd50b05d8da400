"""The kinds of task. Each is one module, and one line here."""

from annotation.questions import label, pair, scale
from annotation.questions.base import TaskKind

KINDS: dict[str, TaskKind] = {"label": label.KIND, "pair": pair.KIND, "scale": scale.KIND}
