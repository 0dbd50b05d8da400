"""A release's README: a dataset card, as the Hugging Face Hub and `datasets` read it."""

import json
import re
from collections.abc import Sequence

from annotation.models import Dataset, Study
from annotation.plurals import counted
from reports.exports.card import USE, by_round, collected_lines, question_lines, source_lines, with_headings
from reports.figures.report import agreement_by_round
from reports.release.caveats import Caveat
from reports.release.checklist import blank, checklist_lines
from reports.release.choices import LICENCES, SPLITS, Choices
from reports.release.contents import Contents
from reports.release.quotations import LEFT_OUT
from reports.release.wording import Wording
from reports.render.numbers import FORMS, listed, with_interval
from reports.render.rounds import compared, selection_note
from reports.summaries import fresh_report

LABELS_LISTED = 30


def data_path(split: str) -> str:
    return f"data/{split}.parquet"


def release_card(
    study: Study, choices: Choices, contents: Contents, wording: Wording, caveats: Sequence[Caveat]
) -> str:
    votes, title = contents.votes, " ".join(wording.latest.title.split())
    summary = (
        f"{counted(sum(contents.sizes.values()), 'item')}, with {counted(votes.total, 'vote')} "
        f"from {counted(len(votes.workers), 'annotator')}."
    )
    if votes.simulated:
        summary += f" **Simulated votes, which no person cast: {votes.simulated:,}.**"
    sections = {
        "Use": _use(choices, contents),
        "Columns": _table(
            ["Column", "Holds"], [[f"`{name}`", said] for name, said in contents.meanings.items()]
        ),
        "Labels": _labels(contents, caveats),
        "Splits": _splits(choices, contents),
        "Questions": by_round(wording.rounds, question_lines),
        "Agreement": _agreement(study),
        "Collection": by_round(wording.rounds, collected_lines),
        "Annotators": checklist_lines(study, wording, votes.workers),
        "Source": _source(study.dataset, choices),
        "Licence": _licence(choices),
        "Intended use and limits": [
            blank("what the data is for, what it should not be used for, and its biases")
        ],
        "Citation": [blank("the authors, how to cite this, and whom to contact")],
    }
    opening = [_front_matter(title, choices, contents), f"# {title}", wording.latest.description, summary]
    return "\n\n".join([*filter(None, opening), *with_headings(sections)]) + "\n"


def _front_matter(title: str, choices: Choices, contents: Contents) -> str:
    """YAML, of which JSON's strings are a part. `datasets` cannot load an empty split, so none is listed."""
    printable = "".join(filter(str.isprintable, title))
    lines = [f"pretty_name: {json.dumps(printable, ensure_ascii=False)}"]
    if choices.licence in LICENCES:
        lines.append(f"license: {choices.licence}")
    elif choices.licence:
        name = re.sub(r"[^a-z0-9.]+", "-", choices.licence.lower()).strip("-") or "other"
        lines += ["license: other", f"license_name: {json.dumps(name)}"]
    lines += ["configs:", "- config_name: default", "  data_files:"]
    for split in (split for split, size in contents.sizes.items() if size):
        lines += [f"  - split: {split}", f"    path: {data_path(split)}"]
    return "\n".join(["---", *lines, "---"])


def _use(choices: Choices, contents: Contents) -> list[str]:
    first = contents.labelled[0].columns.question.key
    lines = [
        "```python",
        "from datasets import load_dataset",
        "",
        'data = load_dataset("path/to/this/folder")',
        f'labelled = data.filter(lambda row: row["{first}"] is not None)',
        "```",
    ]
    if contents.files:
        lines += [
            "",
            f"The folder `media` has the {counted(len(contents.files), 'file')} that the rows name.",
        ]
    if not choices.text:
        lines += [
            "",
            "This release has ids and no text: fetch each item from its source by its id. Written answers are "
            f"left out too. Where the instructions or the questions had an example, they say {LEFT_OUT}.",
        ]
    return lines


def _labels(contents: Contents, caveats: Sequence[Caveat]) -> list[str]:
    names = ("agreed", "adjudicated", "tied", "discarded", "not_asked")
    header = ["Question", "From the votes", "Adjudicated", "Tied", "Discarded", "Not asked", "No answer"]
    rows = []
    for each in contents.labelled:
        counts = [getattr(each.counts, name) for name in names]
        # Of the rows, which are not all the study's items, and may be of rounds that did not ask the question.
        counts.append(sum(contents.sizes.values()) - sum(counts))
        rows.append([f"`{each.columns.question.key}`", *(f"{count:,}" for count in counts)])
    return [
        *_table(header, rows),
        "",
        "A tied or discarded item keeps its row and its votes, and its label is null. An item without any vote has "
        "no row. A soft label rests on the votes alone, whatever an adjudicator ruled. Where several rounds asked "
        "about an item, the last one's votes give its labels. Excluded, rejected and late votes are not here. "
        "An annotator's pseudonym holds for this study alone.",
        *(["", *(f"- {each.fact}" for each in caveats)] if caveats else []),
    ]


def splits_sentence(choices: Choices, contents: Contents) -> str:
    """How the splits were made."""
    kept, divided, key = contents.dealt.kept, contents.dealt.divided, contents.stratified_by
    how = f"with the seed {choices.seed}" + (f", stratified by `{key}`" if key else "")
    how += ", keeping each thread, and items with the same text, together"
    if choices.shares:
        sizes = "/".join(f"{share:g}" for share in choices.shares)
        return f"The splits were drawn, aiming for {sizes}, {how}."
    said = f"The splits {listed(kept)} are the data's own."
    if "train" in kept and (drawn := [split for split in SPLITS if split not in kept]):
        said += f" The {drawn[0]} split is a ninth of its training items, drawn {how}."
    if divided:
        said += f" Threads or repeated texts that the data's own splits divide: {divided:,}."
    return said


def _splits(choices: Choices, contents: Contents) -> list[str]:
    rows = [["All items", *(f"{size:,}" for size in contents.sizes.values())]]
    for question in (each.columns.question for each in contents.labelled):
        if question.key == contents.stratified_by and question.is_categorical():
            tallies = [
                dict(split[question.key].alias("label").value_counts().rows())
                for split in contents.splits.values()
            ]
            labels = sorted({label for tally in tallies for label in tally} - {None})
            rows += [
                [f"`{label}`", *(f"{tally.get(label, 0):,}" for tally in tallies)]
                for label in (labels if len(labels) <= LABELS_LISTED else [])
            ]
    lines = [*_table(["", *SPLITS], rows), "", splits_sentence(choices, contents)]
    if not all(contents.sizes.values()):
        lines[-1] += " An empty split has its file, but `load_dataset` does not list it."
    return lines


def _agreement(study: Study) -> list[str]:
    report, rows = fresh_report(study) or agreement_by_round(study), []
    for row in compared(report):
        about = ["; ".join([row["name"], *row["notes"]]), f"{row['items']:,}", f"{row['votes']:,}"]
        for key, figure in row["agreement"].items() if row["votes"] else ():
            rows.append([*about, f"`{key}`", figure["name"], with_interval(figure, FORMS[figure["form"]])])
            about = [""] * len(about)
    if not rows:
        return []
    note = f"Agreement is among the annotators, before any adjudication. {selection_note(report)}".strip()
    return [*_table(["Round", "Items", "Votes", "Question", "Coefficient", "Value"], rows), "", note]


def _source(dataset: Dataset, choices: Choices) -> list[str]:
    # A file of votes or of posts is often named for a person.
    names_files = bool(choices.text) and dataset.source == Dataset.Source.TABLE
    return [
        *source_lines(dataset, names_files),
        "",
        blank("where the items come from, their language, and whom to credit"),
    ]


def _licence(choices: Choices) -> list[str]:
    name = LICENCES.get(choices.licence, choices.licence)
    lines = [
        f"The annotations are released under {name}." if name else blank("the licence of the annotations")
    ]
    if choices.text:
        lines += ["", f"{USE} " + blank("the terms of the items, and whether they name people or may offend")]
    return lines


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"

    return [line(header), line(["---"] * len(header)), *map(line, rows)]
