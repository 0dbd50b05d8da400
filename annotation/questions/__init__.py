"""The types of question. Each is one module, one template in `templates/questions`, and one line here."""

from annotation.questions import choice, compare, multi, number, rank, scale, spans, text
from annotation.questions.base import Question

TYPES: dict[str, type[Question]] = {
    "choice": choice.Choice,
    "multi": multi.Multi,
    "scale": scale.Scale,
    "number": number.Number,
    "text": text.Text,
    "compare": compare.Compare,
    "rank": rank.Rank,
    "spans": spans.Spans,
}
