"""Figures for a question whose answer is spans of a text, with what they carry."""

from collections.abc import Iterable, Iterator
from typing import Self

import agreement
from agreement.spans import Spans
from agreement.spans.scores import Scores
from annotation.plurals import counted
from annotation.questions.span_scheme import names_of
from reports.figures import span_votes
from reports.figures.evidence import Evidence
from reports.figures.span_disputes import disputed_spans
from reports.figures.span_raters import compare_span_raters, of_fixed
from reports.questions.base import Figure, Measure, Row, Section, Table
from reports.render.numbers import capitalised, cell, listed, percent
from reports.render.span_findings import DIFFERENCES, FIGURES, Named, how_they_differ

# A label's name, how often it was given, and its figures.
LabelRow = tuple[str, int, list[Figure]]
# The parts that have a precision and a recall, and their key there.
SCORED = {"spans": "span", "relations": "relation", "chains": "chain"}


class Figures(Section, kw_only=True):
    CROWD_IS = "its merged spans. Precision and recall are of exact matches, against the first of each two"

    span_f1: Figure
    overlap_f1: Figure
    word_f1: Figure
    krippendorff_alpha: Figure
    label_f1: dict[str, Figure]
    label_overlap_f1: dict[str, Figure]
    label_spans: dict[str, int]
    differences: dict[str, Figure]
    paired_label_agreement: Figure
    paired_label_kappa: Figure
    follow_up_agreement: Figure
    follow_up_kappa: Figure
    relation_f1: Figure
    relation_f1_given_spans: Figure
    relation_label_f1: dict[str, Figure]
    relation_links: dict[str, int]
    chain_f1: Figure
    # By value, the name of each relation.
    relations: dict[str, str]
    # The keys in FIGURES of what workers gave, the main thing first.
    parts: list[str]
    fixed: bool
    # Whether what workers could change was filled in for them.
    prefilled: bool

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        scheme, frame, sample = span_votes.scheme_of(evidence.question), evidence.frame, evidence.sample
        items = evidence.whole.with_fields(frame["item"].unique().tolist())
        texts, given = span_votes.texts_of(scheme, items), list(span_votes.fixed_spans(scheme, items))
        unlabelled = {(item_id, span.start, span.end) for item_id, span in given if not span.label}
        carries = any(span.links or span.chain or span.follow_up for _, span in given)
        spans = Spans.of(frame, texts, evidence.threads)
        figures = agreement.summarise_spans(spans if sample is frame else sample, texts, evidence.threads)
        if scheme.fixed:
            figures = of_fixed(figures, sample, unlabelled, evidence.threads)
        crowd = span_votes.crowd_spans(evidence.study, scheme, spans)["label"]
        return cls(
            **evidence.basics(),
            **figures,
            **compare_span_raters(evidence, crowd, unlabelled),
            disputed=disputed_spans(evidence, scheme, Scores(spans)),
            relations=names_of(scheme.relations),
            parts=span_votes.parts_given(scheme, bool(unlabelled)),
            fixed=scheme.fixed,
            prefilled=carries if scheme.fixed else bool(scheme.prefill),
        )

    def agreement(self) -> Measure | None:
        """An F1 is above 0 by chance, so links and chains have nothing to set beside an alpha."""
        return next((each for each in self.measures() if each.form == "coefficient"), None)

    def lead(self) -> Measure | None:
        return self.agreement() or self.level()

    def level(self) -> Measure | None:
        return next(iter(self.measures()), None)

    def measures(self) -> list[Measure]:
        return [Measure(each.title, getattr(self, each.key), each.form) for each in self._named()]

    def has_figures(self) -> bool:
        """Whether any is defined. If not, the verdict gives the reason once."""
        return any(each.figure["value"] is not None for each in self.measures())

    def scale(self) -> str:
        """The form of the axis that the figures share, which starts below 0 only where one needs that."""
        lowest = (each.figure["low"] or each.figure["value"] or 0 for each in self.measures())
        return "coefficient" if min(lowest, default=0) < 0 else "percent"

    def kinds_of_difference(self) -> list[Measure]:
        return [
            Measure(capitalised(words), self.differences[kind], "percent")
            for kind, words in DIFFERENCES.items()
            if self.differences[kind]["value"] is not None and (kind != "label" or len(self.labels) > 1)
        ]

    def label_columns(self) -> list[str]:
        return ["F1"] if self.fixed else ["F1, exact", "F1, by overlap"]

    def label_rows(self) -> list[LabelRow]:
        figures = [self.label_f1] if self.fixed else [self.label_f1, self.label_overlap_f1]
        return _rows(self.labels, self.label_spans, figures) if "labels" in self.parts else []

    def relation_rows(self) -> list[LabelRow]:
        rows = _rows(self.relations, self.relation_links, [self.relation_label_f1])
        return rows if len(self.relations) > 1 else []

    def by_option(self) -> list[Measure]:
        rows = [*self.label_rows(), *self.relation_rows()]
        return [Measure(f"F1 for {name}", figures[0], "percent") for name, _, figures in rows]

    def gist(self) -> str:
        if not self.answered or (self.fixed and not self.relations):
            return ""
        counts, noun = (self.relation_links, "links") if self.fixed else (self.label_spans, "spans")
        return f"{sum(counts.values()) / self.answered:.1f} {noun} an answer"

    def verdict(self, who: str) -> str:
        if not self.parts:
            return "The spans were given, and nothing was asked about them."
        main = self._said(FIGURES[self.parts[0]][0])
        if main.figure["value"] is None:
            return f"There is no agreement to report, as {main.figure['reason']}."
        linked = [FIGURES[part][0] for part in self.parts if part in ("relations", "chains")]
        if self.fixed:
            said = _stated(map(self._said, linked or FIGURES[self.parts[0]]))
            return f"{who} were given the spans. Between two of them, {said}."
        links = _stated(map(self._said, linked))
        more = [how_they_differ(self.differences), links and f"{capitalised(links)}."]
        return (
            f"{who} agree on spans with an F1 of {main.written}, or {percent(self.overlap_f1['value'])} "
            f"where overlap is enough. {' '.join(filter(None, more))}"
        ).strip()

    def findings(self) -> list[str]:
        return [
            f"{pair['second']} against {pair['first']}, on {counted(n, self.unit)}: {said}."
            for pair, n, _ in self.closeness_rows()
            if (said := _stated(self._said(each, pair) for each in self._between_raters()))
        ]

    def for_methods(self) -> str:
        sentences = []
        if self.fixed:
            sentences.append("The spans were given, and workers could not change them.")
        if self.prefilled:
            sentences.append(
                "Workers corrected answers that were filled in for them, so they did not mark independently."
            )
        if measures := [each for each in map(self._said, self._named()) if each.figure["value"] is not None]:
            sentences.append(
                f"Agreement is between each two workers on {'a pair' if self.unit == 'pair' else 'an item'}, "
                "and an F1 counts each as one average pair of its workers."
            )
            sentences.append(self.in_methods(*measures))
        return " ".join(sentences)

    def lines(self) -> list[tuple[str, str]]:
        if not self.has_figures():
            return []
        differ = [(f"Differ on {each.name.lower()}", each.written) for each in self.kinds_of_difference()]
        rows = super().lines()
        return [*rows[: len(self.measures())], *differ, *rows[len(self.measures()) :]]

    def tables(self) -> Iterator[Table]:
        agreed, close = super().tables()
        yield agreed._replace(rows=agreed.rows[: len(self.measures())])
        differ = [[name, cell(figure, percent)] for name, figure, _ in self.kinds_of_difference()]
        yield Table("What workers differ on, with 95% intervals.", ["Difference", "Share"], differ)
        for noun, header, rows in (
            ("label", ["Label", "Spans", *self.label_columns()], self.label_rows()),
            ("relation", ["Relation", "Links", "F1"], self.relation_rows()),
        ):
            cells = [[name, f"{n:,}", *(cell(f, percent) for f in figures)] for name, n, figures in rows]
            yield Table(f"Agreement among workers on each {noun}, with 95% intervals.", header, cells)
        yield close._replace(caption=f"{close.caption} The first of each two is the reference.")

    def closeness_names(self) -> list[str]:
        return [each.name for pair in self.closeness[:1] for each in self._columns(pair)]

    def closeness_rows(self) -> list[tuple[Row, int, list[Measure]]]:
        return [(pair, pair["items"], self._columns(pair)) for pair in self.closeness]

    def _named(self) -> list[Named]:
        """With the spans and their labels given, both always have both spans of a link."""
        named = [each for part in self.parts for each in FIGURES[part]]
        is_moot = self.fixed and "labels" not in self.parts
        return [each for each in named if not (is_moot and each.key == "relation_f1_given_spans")]

    def _said(self, named: Named, pair: Row | None = None) -> Measure:
        return Measure(named.said, pair[named.key] if pair else getattr(self, named.key), named.form)

    def _between_raters(self) -> list[Named]:
        """The first figure of each part. Those of spans cover their labels."""
        parts = [part for part in self.parts if part != "labels" or self.fixed]
        return [each for part in parts for each in FIGURES[part][: 3 if part == "spans" else 1]]

    def _columns(self, pair: Row) -> list[Measure]:
        kind = SCORED.get(self.parts[0]) if self.parts else None
        scored = [Measure(key.title(), pair[key][kind], "percent") for key in ("precision", "recall") if kind]
        return scored + [Measure(each.title, pair[each.key], each.form) for each in self._between_raters()]


def _stated(measures: Iterable[Measure]) -> str:
    return listed([f"{each.name} is {each.written}" for each in measures if each.figure["n"]])


def _rows(names: dict[str, str], counts: dict[str, int], figures: list[dict[str, Figure]]) -> list[LabelRow]:
    """The commonest label first."""
    rows = [(names.get(label, label), n, [each[label] for each in figures]) for label, n in counts.items()]
    return sorted(rows, key=lambda row: -row[1])
