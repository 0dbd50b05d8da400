"""Label Studio's regions of text, with the choices that were made for each and the relations between them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from tabular.json_rows import as_typed
from tabular.nested import as_list, as_object
from tabular.spans.offsets import UNSEEN
from tabular.spans.shapes import ADDRESS, Mark, is_offset, link, offset
from tabular.table import Table
from tabular.votes.tools.answers import answer_of, labels_in
from tabular.votes.tools.building import marks_at, note_left_out

Part = dict[str, Any]
# What only a region of sound, a dialogue or a web page has.
NOT_OF_TEXT = {"channel", "original_length", "startOffset", "instant"}


def is_on_text(value: Mapping[str, Any], data: Mapping[str, Any]) -> bool:
    """Whether a region has labels, and lies in a text that the task holds or gives the address of."""
    if "labels" not in value or NOT_OF_TEXT & set(value) or not _has_offsets(value):
        return False
    texts = [text for text in data.values() if isinstance(text, str)]
    if isinstance(quote := value.get("text"), str):
        return any(ADDRESS.fullmatch(text) or UNSEEN.sub("", quote) in UNSEEN.sub("", text) for text in texts)
    return any(" " in text and len(text) >= offset(value["end"]) and "://" not in text[:9] for text in texts)


class TextRegions:
    """Reads the annotations of one export. Each comes as its task's data, and its list of results."""

    def __init__(self, table: Table, annotations: Sequence[tuple[Part, list[Part]]]) -> None:
        self.table, self.left_out = table, Counter[str]()
        # By the name of a list of labels, its question; and by question, what its text is called.
        self.questions: dict[str, str] = {}
        self.fields: dict[str, str] = {}
        for data, parts in annotations:
            for part in parts:
                name = as_typed(part.get("from_name"))
                if name not in self.questions and is_on_text(_value(part) | part, data):
                    self.questions[name], self.fields[name] = name, as_typed(part.get("to_name"))
        asked = Counter[str]()
        for _, parts in annotations if self.questions else ():
            self._join_related(parts)
            asked.update(
                part["from_name"]
                for part in parts
                if self._is_about_a_span(part) and part.get("type") in ("choices", "rating", "taxonomy")
            )
        self.follow_up = max(sorted(asked), key=asked.__getitem__, default="")

    def has(self, part: Part) -> bool:
        """Whether a result is a span, or says more of one."""
        return part.get("from_name") in self.questions or self._is_about_a_span(part)

    def spans(self, row: int, parts: list[Part]) -> dict[str, list[Mark]]:
        """By question, an annotation's spans. It was submitted, so none is an answer too."""
        spans: dict[str, list[Mark]] = {question: [] for question in self.questions.values()}
        regions: dict[str, tuple[list[Mark], range]] = {}
        for part in (part for part in parts if as_typed(part.get("from_name")) in self.questions):
            own = spans[self.questions[part["from_name"]]]
            marks = marks_at(self.table, row, part["from_name"], [_value(part)])
            regions[as_typed(part.get("id"))] = own, range(len(own), len(own) + len(marks))
            own += marks
        for part in parts if spans else ():
            if self._is_about_a_span(part):
                self._add_follow_up(part, regions.get(as_typed(part.get("id"))))
            elif part.get("type") == "relation":
                self._add_relation(
                    part, *(regions.get(as_typed(part.get(end))) for end in ("from_id", "to_id"))
                )
        return spans

    def add_notes(self) -> None:
        if self.follow_up:
            self.table.notes.append(f"{self.follow_up} was read as the spans' follow-up.")
        for what, count in self.left_out.items():
            note_left_out(self.table, what, count)

    def _is_about_a_span(self, part: Part) -> bool:
        is_other = isinstance(part.get("from_name"), str) and part["from_name"] not in self.questions
        return (
            is_other and as_typed(part.get("to_name")) in self.fields.values() and _has_offsets(_value(part))
        )

    def _join_related(self, parts: list[Part]) -> None:
        """Make one question of lists of labels whose spans are related, and lie in one text."""
        names = {
            as_typed(p.get("id")): p["from_name"]
            for p in parts
            if as_typed(p.get("from_name")) in self.questions
        }
        for part in (part for part in parts if part.get("type") == "relation"):
            ends = [
                self.questions.get(names.get(as_typed(part.get(end)), "")) for end in ("from_id", "to_id")
            ]
            if ends[0] and ends[1] and self.fields[ends[0]] == self.fields[ends[1]]:
                first, second = sorted([ends[0], ends[1]])
                self.questions = {
                    name: first if own == second else own for name, own in self.questions.items()
                }

    def _add_follow_up(self, part: Part, region: tuple[list[Mark], range] | None) -> None:
        if part["from_name"] != self.follow_up or not region:
            self.left_out[f"Answers to {part['from_name']} about single spans"] += 1
            return
        chosen = answer_of(
            {key: each for key, each in _value(part).items() if key == part.get("type")}, self.table
        )
        for place in region[1]:
            region[0][place].follow_up = " + ".join(sorted(labels_in(chosen)))

    def _add_relation(
        self, part: Part, source: tuple[list[Mark], range] | None, target: tuple[list[Mark], range] | None
    ) -> None:
        if not source or not target or source[0] is not target[0]:
            self.left_out["Relations that do not join two spans of one text"] += 1
            return
        forward, backward = (source[1][0], target[1][0]), (target[1][0], source[1][0])
        ways = {"left": [backward], "bi": [forward, backward]}.get(as_typed(part.get("direction")), [forward])
        for label in as_list(part.get("labels")) or [""]:
            for start, end in ways:
                link(source[0], start, end, as_typed(label))


def _value(part: Part) -> Part:
    return as_object(part.get("value"))


def _has_offsets(value: Mapping[str, Any]) -> bool:
    return all(is_offset(value.get(edge)) for edge in ("start", "end"))
