"""Turns the cells of one question into its answers: by the user's matches, its kind, and its study's options."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import pandas as pd

from tabular.labels import GAPS, as_number, label_key, means_no_label
from tabular.reading import ANY_OTHER, Unmatched
from tabular.spans.tags import as_tag_label
from tabular.votes.found import Found
from tabular.votes.kinds import as_numbers, as_sets, lists_in, written
from tabular.votes.purpose import Asked
from tabular.votes.span_answers import SPANS, UNNAMED, as_labels, read_spans
from tabular.votes.span_blanks import settle_blanks
from tabular.votes.spellings import check_common_labels, gaps_among, one_spelling_each
from tabular.votes.study_labels import by_studys_match, check_not_shifted, listed
from tabular.votes.tidying import respelled, tidied, tidy_label
from tabular.votes.tools.answers import NOTHING_CHOSEN


class AnswerReader:
    """Reads the questions of one file. `matches` collects what labels were taken for, to show in the reading."""

    def __init__(self, found: Found, given: Mapping[str, str], may_stay: bool) -> None:
        self.found, self.table, self.may_stay = found, found.table, may_stay
        self.given = {tidy_label(label): tidy_label(meaning) for label, meaning in given.items()}
        self.by_key = {label_key(label): meaning for label, meaning in self.given.items()}
        self.matches = dict(given)

    def read(self, key: str, asked: Asked) -> tuple[pd.Series, str]:
        """The question's answers, and the kind that they were read as."""
        raw = self.found.answers[key]
        if asked.kind == SPANS:
            return settle_blanks(self.found, self.spans(key, raw, asked), self.given), SPANS
        if self.found.kinds.get(key) == SPANS:
            raw = as_labels(self.found, key)
        if asked.kind == "text" or (self.found.is_own and asked.takes):
            cells = tidied(self.table, "cell", raw)
            if asked.kind == "text":
                return cells, "text"
        else:
            cells = tidied(self.table, "label", raw)
        cells, kind = self._unlisted(cells, asked)
        if kind == "multi":
            return self._sets(cells, asked), kind
        labels = [label for label in cells.unique().tolist() if label]
        matched = self._matched(labels)
        if asked.takes and not self.found.is_own:
            matched |= self._by_study(labels, matched, asked)
            other = self.given.get(ANY_OTHER)
            check_not_shifted(self.table.name, labels, matched, other, asked, self.may_stay)
        cells = respelled(cells, matched)
        if asked.takes:
            return respelled(cells, self._not_taken(labels, matched, asked, asked.takes)), kind
        spoken_for = {*matched, *matched.values()}
        is_number = kind in ("scale", "number")
        if not self.found.is_own:
            cells = self._harmonised(cells, spoken_for, is_number)
        return respelled(cells, as_numbers(self.table, cells)) if is_number else cells, kind

    def spans(self, key: str, cells: pd.Series, asked: Asked) -> pd.Series:
        """Cells of spans on the text of a question."""
        field = self.found.span_fields.get(key, "")
        return read_spans(self.found, cells, field, partial(self._of_spans, asked), bool(asked.takes))

    def _of_spans(self, asked: Asked, part: str, names: list[str]) -> dict[str, str]:
        """What the labels, follow-ups or relations of spans stand for."""
        meanings = self._matched(names)
        if (own := asked.parts.get(part)) and own.takes:
            others = {as_tag_label(option): option for option in own.options}
            others |= {UNNAMED[part]: own.options[0]} if len(own.options) == 1 else {}
            meanings = {
                name: others[name] for name in names if name in others and not own.takes(name)
            } | meanings
            meanings |= self._by_study(names, meanings, own)
            return meanings | self._not_taken(names, meanings, own, own.takes, of_spans=True)
        if self.found.is_own or asked.takes:
            return meanings
        spellings = one_spelling_each(pd.DataFrame({"worker": "", "label": names}, dtype=object), meanings)
        self.matches |= spellings
        return spellings | meanings

    def _unlisted(self, cells: pd.Series, asked: Asked) -> tuple[pd.Series, str]:
        """Settle the kind. Where one label is wanted, a list of one is that label, and several make `a + b`."""
        if asked.kind == "multi":
            return cells, "multi"
        distinct = [cell for cell in cells.unique().tolist() if not means_no_label(cell[:9])]
        is_tools = bool(self.found.tool)
        lists = lists_in(cell for cell in distinct if not is_tools or cell.startswith("["))
        if asked.takes and any(map(asked.takes, lists)) and self.found.is_own:
            lists = {}
        if asked.kind is None and not is_tools and any(len(options) != 1 for options in lists.values()):
            self.table.notes.append("The labels are lists, and were read as the options that were ticked.")
            return cells, "multi"
        several = any(len(options) > 1 for options in lists.values())
        joined = {
            cell: " + ".join(options) or (NOTHING_CHOSEN if several else "")
            for cell, options in lists.items()
        }
        return respelled(cells, joined), asked.kind or "choice"

    def _matched(self, labels: Iterable[str]) -> dict[str, str]:
        """What the user said of these labels. Their own spelling comes before another."""
        if not self.given:
            return {}
        found = {label: self.given.get(label, self.by_key.get(label_key(label))) for label in labels}
        return {label: meaning for label, meaning in found.items() if meaning is not None}

    def _by_study(self, labels: list[str], matched: Mapping[str, str], asked: Asked) -> dict[str, str]:
        """What the study's match says of the labels that are left. It drops none that the user has a rule for."""
        meanings = by_studys_match(self.table.name, labels, matched, asked)
        if ANY_OTHER in self.given:
            meanings = {label: meaning for label, meaning in meanings.items() if meaning}
        if dropped := [label for label, meaning in meanings.items() if not meaning]:
            self.table.notes.append(
                f"The study takes these for no label, so they are not scored: {listed(dropped)}."
            )
        self.matches |= meanings
        return meanings

    def _not_taken(
        self,
        labels: list[str],
        matched: dict[str, str],
        asked: Asked,
        takes: Callable[[str], bool],
        of_spans: bool = False,
    ) -> dict[str, str]:
        """What becomes of the labels that are no answers to the study's question: no vote, or the user's say."""
        # A span's label is never a gap, and one that is no option cannot be stored.
        may_stay = self.may_stay and not of_spans
        for label, meaning in matched.items():
            if meaning and not takes(meaning) and not (may_stay and label_key(meaning) == label_key(label)):
                raise Unmatched(
                    f"{meaning[:60]!r} is not a label of the study", [label], asked.options, may_stay
                )
        strange = [label for label in labels if label not in matched and not takes(label)]
        # To drop a model's NA or None would flatter it, so only what a program writes for a gap is one.
        meanings = {
            label: ""
            for label in strange
            if not of_spans and (label_key(label) in GAPS if may_stay else means_no_label(label))
        }
        self.matches |= meanings
        if not (unknown := [label for label in strange if label not in meanings]):
            return meanings
        other = self.given.get(ANY_OTHER)
        if other is None or (other and not takes(other) and not (may_stay and other == ANY_OTHER)):
            wanted = f", as {asked.wants(unknown[0])}" if asked.wants and not asked.options else ""
            verb = "is not a label" if len(unknown) == 1 else "are not labels"
            raise Unmatched(
                f"In {self.table.name}, {listed(unknown)} {verb} of the study{wanted}",
                unknown,
                asked.options,
                may_stay,
            )
        return meanings | {label: label if other == ANY_OTHER else other for label in unknown}

    def _harmonised(self, cells: pd.Series, matched: set[str], is_number: bool) -> pd.Series:
        """The labels without gaps, each in one spelling. In a tool's export, NA was an option."""
        votes, name = self.found.votes[["item", "worker"]].assign(label=cells.to_numpy()), self.table.name
        spellings = (
            {} if self.found.is_from_page else dict.fromkeys(gaps_among(name, votes, matched, is_number), "")
        )
        if not is_number:
            votes["label"] = respelled(cells, spellings).to_numpy()
            spellings |= (merged := one_spelling_each(votes, matched))
            check_common_labels(name, votes, merged, matched)
        self.matches |= {
            label: new for label, new in spellings.items() if not as_number(label) or not as_number(new)
        }
        return respelled(cells, spellings)

    def _sets(self, cells: pd.Series, asked: Asked) -> pd.Series:
        """Each cell as a sorted JSON list, unless the study takes it as it is."""
        labels = [cell for cell in cells.unique().tolist() if cell]
        whole = {cell: "" for cell, meaning in self._matched(labels).items() if not meaning}
        rest = [
            cell
            for cell in labels
            if cell not in whole
            and (self.given or asked.matched_to or not asked.takes or not asked.takes(cell))
        ]
        if not asked.takes and not self.found.is_from_page:
            votes = self.found.votes[["item"]].assign(label=cells.to_numpy())
            whole |= dict.fromkeys(self._gaps_beside_lists(votes, rest), "")
        elif asked.takes:
            whole |= {cell: "" for cell in rest if means_no_label(cell) and not asked.takes(cell)}
        sets = as_sets(self.table, cells, (cell for cell in rest if cell not in whole))
        options = list(dict.fromkeys(option for each in sets.values() for option in each))
        meanings = self._matched(options)
        if takes := asked.takes:
            meanings |= self._by_study(options, meanings, asked._replace(takes=lambda o: takes(written([o]))))
            meanings |= self._not_taken(options, meanings, asked, lambda option: takes(written([option])))
        elif not self.found.is_own:
            ticks = pd.DataFrame(
                {"worker": "", "label": [o for each in sets.values() for o in each]}, dtype=object
            )
            meanings = one_spelling_each(ticks, meanings) | meanings
        lists = {
            cell: written(meanings.get(option, option) for option in each) for cell, each in sets.items()
        }
        return respelled(cells, lists | whole)

    def _gaps_beside_lists(self, votes: pd.DataFrame, cells: list[str]) -> list[str]:
        """Among lists a bare NA is a gap. Among other cells it may be an option."""
        gaps = [cell for cell in cells if means_no_label(cell)]
        if lists_in(cell for cell in cells if cell not in gaps):
            return gaps
        return gaps_among(self.table.name, votes, self._matched(cells), is_number=False)
