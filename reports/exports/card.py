"""The data card that goes with an export: what the data is, and how it came to be."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from annotation.datasets.recipe import recipe_of
from annotation.models import Dataset, Round, Study
from annotation.plurals import counted
from annotation.questions.base import Question
from annotation.questions.known import KnownReader
from annotation.questions.showing import Showing
from annotation.studies.pooling import in_words
from annotation.studies.references import asked_items, known_answers
from annotation.studies.unmatched import for_viewers, matching_note, shortened
from reports.exports.columns import column_of
from reports.exports.rounds import are_bare, rounds_of, survey_questions
from reports.figures.facts import study_facts
from reports.render.narrative import collection
from reports.render.rounds import DRAWS

MATCHES_LISTED = 50
COLUMNS = {
    "item": "The item's id in its source",
    "worker": "A pseudonym, unless real ids were asked for",
    "not_asked": "The questions that this worker was not asked here. Any other empty answer was left blank",
    "status": "Only `counted` votes are in the crowd's figures",
    "simulated": "Whether it comes from a simulated worker, and not from a person",
    "thread": "Items of one conversation share this. Keep them on one side of any split",
    "seconds": "The time on the page, divided by its items",
    "truth": "The label that came with the data, which workers did not see",
    "split": "The split that came with the data",
    "in_sample": "Whether agreement figures may use this vote, as the study stopped early",
    "round": "The round of the vote, or of those behind the label. A later round may ask about an item again",
    "instructions_version": "The version of the instructions that the worker saw. Empty for a vote from a file",
    "turnout_design": "On each round's first row, its questions, by which importing this table makes it again",
}
EXPERT = "That expert's answer, which is in no figure of the crowd"
FORMATS = (
    "In a CSV file, a text that starts with `@`, `=`, `+` or `-` has an apostrophe put before it, so that a "
    "spreadsheet does not run it: `@ann hi` stands as `'@ann hi`. Turnout takes it off again, and pandas does not. "
    "For exact texts, and offsets that fit them, export as `.jsonl` or `.parquet`, and read that with "
    "`pd.read_json(FILE, lines=True, dtype=False, convert_dates=False)` or `pd.read_parquet(FILE)`."
)
USE = (
    "Texts are as their authors wrote them, handles included, and remain theirs. "
    "Check their terms before sharing."
)
# By their endings, the columns that a question may have.
OF_QUESTION = {
    "": "The answer to “{prompt}”; in the table of labels, the final one",
    "_text": "The text of what was chosen",
    "_chosen_system": "The system whose output was preferred. Empty for a tie",
    "_rejected_system": "The system of the other output",
    "_chosen_id": "The id of the text that was preferred",
    "_chosen_text": "The text that was preferred. Empty for a tie",
    "_rejected_id": "The id of the other text",
    "_rejected_text": "The other text",
    "_shown": "The order on the screen. For a pair, BA means that B stood first",
    "_entry": "Whether the text was `typed` or `pasted`, or `unseen` where the page could not tell",
    "_discards": "Whether this answer discards its item",
    "_mirrored": "Whether figures count this pair's A as B, so that the order of the columns cannot sway them",
    "_counted_as": "By option, the one that agreement counts it as, so that no column looks like a common answer",
    "_outcome": "majority, inferred, consensus, mean, listed, adjudicated, tie, discarded, not asked or no votes",
    "_ruling_reason": "Why the adjudicator ruled so",
    "_crowd_label": "The crowd's label, whatever an adjudicator ruled",
    "_probability": "Of the crowd's label, by the study's method",
    "_votes": "How many counted votes answer it. Columns that go on with an option count the votes for that",
    "_agreeing": "The votes for the likeliest label",
    "_mean": "The mean of the counted answers",
    "_tied": "The options that exactly half ticked",
    "_order": "The order by mean rank, the best first, in groups that are tied",
}


def data_card(study: Study, columns: Iterable[str] | None = None, round: int | None = None) -> str:
    """A study's data card, as Markdown, describing these columns, or else those of its votes and labels."""
    rounds = rounds_of(study, round)
    latest = rounds[-1]
    meanings = {name: meaning for each in rounds for name, meaning in _meanings(each, rounds).items()}
    usual = [
        *COLUMNS,
        *(name for each in rounds for q in each.task.questions for name in _columns_of(q, rounds)),
    ]
    sections = {
        "Source": source_lines(study.dataset),
        "Collection": by_round(rounds, collected_lines),
        "Questions": by_round(rounds, question_lines),
        "Known labels": [line for q in latest.task.questions for line in _known_labels(latest, q)],
        "Surveys": [line for question in survey_questions(rounds) for line in described(question)],
        "Columns": [
            f"- `{name}`: {meanings.get(name, EXPERT)}."
            for name in dict.fromkeys(usual if columns is None else columns)
            if name in meanings or "_expert_" in f"_{name}"
        ],
        "Formats": [FORMATS],
        "Use": [USE],
        "Instructions to workers": _instructions(study),
        "Consent form": quoted(study.consent),
    }
    return "\n\n".join([f"# Data card: {study.name}", study.title, *with_headings(sections)]) + "\n"


def with_headings(sections: Mapping[str, Sequence[str]], level: str = "##") -> list[str]:
    """Each section that has any lines, as Markdown."""
    return [f"{level} {heading}\n\n" + "\n".join(lines) for heading, lines in sections.items() if lines]


def quoted(text: str) -> list[str]:
    return [f"> {line}" for line in text.splitlines()]


def by_round(rounds: Sequence[Study], lines_of: Callable[[Study], list[str]]) -> list[str]:
    """What is said of each round, under its number. Rounds of which the same is said share it."""
    said: dict[tuple[str, ...], list[int]] = {}
    for each in rounds:
        said.setdefault(tuple(lines_of(each)), []).append(each.round)
    if len(said) == 1:
        return list(next(iter(said)))
    named = {in_words(numbers).capitalize(): lines for lines, numbers in said.items()}
    return "\n\n".join(with_headings(named, "###")).splitlines()


def source_lines(dataset: Dataset, names_files: bool = True) -> list[str]:
    funnel = [
        f"| {step['step']} | {step['removed']:,} | {step['left']:,} {step['unit']} |"
        for step in dataset.funnel
    ]
    built = f"The dataset {dataset.name} was built on {dataset.created_at:%Y-%m-%d}"
    command = f", as by `{recipe.command()}`" if (recipe := recipe_of(dataset)) else ""
    files = f"{built} from {', '.join(dataset.files)}{command}."
    return [
        *([files, *dataset.notes] if names_files else [f"{built}."]),
        *(["", "| Step | Removed | Left |", "| --- | --- | --- |", *funnel] if funnel else []),
    ]


def question_lines(study: Study) -> list[str]:
    return [line for question in study.task.questions for line in described(question)]


def collected_lines(study: Study) -> list[str]:
    said, draw = collection(study_facts(study)), study.rounds.get(number=study.round).draw
    if draw != Round.Draw.FRESH:
        return [said, f"The round was on {DRAWS[draw].format('item')}."]
    return [said] if study.imported else [said, f"Items were drawn with the seed {study.seed}."]


def _instructions(study: Study) -> list[str]:
    versions = list(study.instructions_versions.all())
    if len(versions) < 2:
        return quoted(study.instructions)
    named = {f"Version {each.number}": quoted(each.text) for each in versions}
    return "\n\n".join(with_headings(named, "###")).splitlines()


def described(question: Question) -> list[str]:
    """A list's entry for a question, and under it one for each of its options."""
    notes = [question.type, *([] if question.required else ["optional"])]
    notes += [f"only where `{key}` is {' or '.join(values)}" for key, values in question.when.items()]
    if panes := question.panes():
        notes.append(f"on the columns {', '.join(f'`{column}`' for column in panes.columns)}, shuffled")
    if column := question.marked_column():
        notes.append(f"`start` and `end` count the code points of `{column}`, and the end is excluded")
    helps = question.helps()
    return [
        f"- `{question.key}` ({'; '.join(notes)}): {' '.join(question.prompt.split())}",
        *(
            f"  - `{value}`: {'' if name == value else f'{name}. '}{helps.get(value, '')}".rstrip(": ")
            for value, name in question.labels().items()
        ),
    ]


def _known_labels(study: Study, question: Question) -> list[str]:
    """A list's entries on how a question's known labels were matched, or which of them still need to be."""
    if question.reference and question.ignore_reference:
        return [f"- The column `{question.reference}` is not the answer to `{question.key}`."]
    known = known_answers(study, question, asked_items(study)).values() if question.reference else ()
    if note := matching_note(study, question, known):
        return [f"- {note}"]
    reader, counts = KnownReader(question), Counter(label for each in known for label, _ in each.labels)
    matched = {label: items for label, items in counts.most_common() if reader.matched_to(label) is not None}
    lines = [
        f"- For `{question.key}`, “{shortened(label)}” counts as {reader.matched_to(label) or 'no label'}, "
        f"on {counted(items, 'item')}."
        for label, items in list(for_viewers(study, question, matched).items())[:MATCHES_LISTED]
    ]
    if more := len(matched) - len(lines):
        lines.append(
            f"- For `{question.key}`, the study's file has the match of {counted(more, 'more label')}."
        )
    return lines


def _meanings(study: Study, rounds: Sequence[Study]) -> dict[str, str]:
    """By name, what each column that an export may have holds."""
    task, bare, meanings = study.task, are_bare(rounds), {}
    for column in study.dataset.columns.names:
        seen = "saw" if column in task.columns else "did not see"
        meanings[column] = meanings[f"item_{column}"] = f"The item's column `{column}`, which workers {seen}"
    for question in [*task.survey_before, *task.survey_after, *task.questions]:
        prompt = " ".join(question.prompt.split())
        for ending, meaning in OF_QUESTION.items():
            name = column_of(question, ending, bare and question is task.only)
            if ending and name in meanings and name not in _columns_of(question, rounds):
                continue
            meanings[name] = meaning.replace("{prompt}", prompt)
    return meanings | COLUMNS


def _columns_of(question: Question, rounds: Sequence[Study]) -> list[str]:
    """The columns that a question is sure to have, in the votes or in the labels."""
    endings = [*question.exported(None, Showing({}, rounds[-1].task.said)), "_votes"]
    endings += [f"_{question.TRACE}"] if question.has_trace() else []
    endings += ["_outcome", "_probability"] if question.is_categorical() else []
    endings += ["_outcome"] if question.marked_column() else []
    return [column_of(question, ending, are_bare(rounds)) for ending in endings]
