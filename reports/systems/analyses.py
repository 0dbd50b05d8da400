"""The rankings of a task's questions, from their votes and their judges' answers. It reads no database."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from agreement.systems.analysis import Analysis, analyse
from agreement.systems.judgments import Judgments
from annotation.plurals import counted
from annotation.questions.base import FIELD_IN_PROMPT, Question
from annotation.questions.ranked import Part, ranked_questions
from errors import UserError
from reports.render.numbers import listed
from reports.systems.judging import Rows, judgments_of, rows_of
from reports.systems.outputs import Outputs
from tabular.mqm import UNMARKED
from tabular.votes.mqm import unmarked_in


class Answered(NamedTuple):
    """What there is on one question."""

    # Its counted votes: `item`, `worker`, `label` as it is stored, and `trace`. They may have `simulated`,
    # and `usable`, which is False for a vote that was asked for only because the first ones disagreed.
    votes: pd.DataFrame
    # By the name of each model or expert, their answers by item.
    judges: Mapping[str, pd.Series] = {}
    # What a reader must be told of these votes.
    notes: Sequence[str] = ()


def analyses_of(
    outputs: Outputs, answers: Callable[[Question], Answered], only: str = ""
) -> tuple[dict[str, Analysis], dict[str, str]]:
    """By question key: each ranking, and why a question that should have one has none. `only` is one such key."""
    analyses, unranked = {}, {}
    for key, parts in ranked_questions(outputs.task, outputs.systems).items():
        if not only or only in [part.question.key for part in parts]:
            try:
                analyses[key] = _analysis(outputs, parts, [_given(outputs, part, answers) for part in parts])
            except UserError as error:
                unranked[key] = str(error)
    return analyses, unranked


def _given(outputs: Outputs, part: Part, answers: Callable[[Question], Answered]) -> Answered:
    """What there is on a question. Errors that no span can hold are the answers to one of their own."""
    given = answers(part.question)
    if part.judging.kind == "errors" and (listing := outputs.task.by_key.get(UNMARKED)):
        return given._replace(votes=_with_unmarked(given.votes, answers(listing).votes))
    return given


def _analysis(outputs: Outputs, parts: list[Part], given: list[Answered]) -> Analysis:
    kind, systems = parts[0].judging.kind, outputs.systems
    is_lower = any(part.question.key in systems.lower_is_better for part in parts)
    notes = [*_about_questions(outputs, parts, is_lower), *(note for each in given for note in each.notes)]
    used = [_used(part.question, each.votes, notes) for part, each in zip(parts, given, strict=True)]
    if not any(map(len, used)):
        raise UserError("There are no votes yet.")
    rows = [rows_of(part, outputs, votes) for part, votes in zip(parts, used, strict=True)]
    notes += _left_out(rows)
    if not any(len(each.frame) for each in rows):
        raise UserError(" ".join(["No vote sets two systems apart.", *_left_out(rows)]))
    simulated = sum(
        int(votes.loc[each.frame["vote"].unique(), "simulated"].sum())
        for votes, each in zip(used, rows, strict=True)
        if "simulated" in votes
    )
    analysis = analyse(
        judgments_of(kind, [each.frame for each in rows], outputs, is_lower),
        dict(_judges(outputs, parts, given, is_lower, notes)) | dict(_metrics(outputs, parts, used)),
        question=_wording(outputs, parts[0].question),
        simulated_votes=simulated,
        weights=outputs.weights if kind == "errors" else None,
    )
    analysis.notes = list(dict.fromkeys([*analysis.notes, *notes]))
    return analysis


def _used(question: Question, votes: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The votes that a ranking may rest on. It adds a note on each kind that it leaves out."""
    votes = votes.reset_index(drop=True)
    if question.discard and len(items := votes["item"][votes["label"] == question.discard].unique()):
        name = question.labels()[question.discard]
        notes.append(f"It leaves out {counted(len(items), 'item')} that somebody called “{name}”.")
        votes = votes[~votes["item"].isin(items)]
    if "usable" in votes and (later := int((~votes["usable"]).sum())):
        notes.append(
            f"It uses each item's first votes, and not the {later:,} that were asked for where those disagreed, "
            "which would give close cases more weight."
        )
        votes = votes[votes["usable"]]
    return votes


def _left_out(rows: list[Rows]) -> Iterator[str]:
    if unscored := sum(each.unscored for each in rows):
        yield f"Answers that give no score or winner were left out: {unscored:,}."
    if unnamed := sum(each.unnamed for each in rows):
        yield f"Answers whose item names no system, or the same one twice, were left out: {unnamed:,}."


def _about_questions(outputs: Outputs, parts: list[Part], is_lower: bool) -> Iterator[str]:
    question, judging = parts[0]
    if judging.note:
        yield judging.note
    if parts[1:]:
        keys = listed([f"“{part.question.key}”" for part in parts])
        yield f"It takes {keys} together, as they ask the same of different outputs."
    if is_lower and len(judging.outputs) > 1:
        yield "The question asks for the worse output, so the one that was chosen less often stands higher."
    if question.when:
        yield (
            f"The question was asked {_condition(outputs, question)}. "
            "The ranking is of those votes alone, which may be a different share of each system's."
        )


def _condition(outputs: Outputs, question: Question) -> str:
    earlier = outputs.task.by_key
    clauses = [
        f"“{key}” was {' or '.join(earlier[key].labels().get(value, value) for value in values)}"
        for key, values in question.when.items()
    ]
    return f"only where {listed(clauses)}"


def _wording(outputs: Outputs, question: Question) -> str:
    """The question as a title. A follow-up says so wherever its ranking is shown."""
    prompt = FIELD_IN_PROMPT.sub("…", question.prompt)
    return f"{prompt} (asked {_condition(outputs, question)})" if question.when else prompt


def _judges(
    outputs: Outputs, parts: list[Part], given: list[Answered], is_lower: bool, notes: list[str]
) -> Iterator[tuple[str, Judgments]]:
    for name in dict.fromkeys(name for each in given for name in each.judges):
        frames = []
        for part, each in zip(parts, given, strict=True):
            if (labels := each.judges.get(name)) is not None:
                answers = pd.DataFrame({"item": labels.index, "label": labels.to_numpy(object)})
                frames.append(rows_of(part, outputs, _used(part.question, answers, [])).frame)
        try:
            yield name, judgments_of(parts[0].judging.kind, frames, outputs, is_lower)
        except UserError as error:
            notes.append(f"{name} is not among the judges. {error}")


def _metrics(
    outputs: Outputs, parts: list[Part], used: list[pd.DataFrame]
) -> Iterator[tuple[str, Judgments]]:
    """Each metric's scores of the outputs that people judged. An output counts once, in however many items."""
    for name in outputs.systems.metrics:
        frames = []
        for part, votes in zip(parts, used, strict=True):
            places = np.sort(outputs.ids.get_indexer(pd.Index(votes["item"].unique())))
            about = {"prompt": outputs.about(places)["prompt"]}
            for output in part.judging.outputs:
                scores = {"system": outputs.system(output), "score": outputs.metric(name, output)}
                frames.append(
                    pd.DataFrame(about | {column: cells[places] for column, cells in scores.items()})
                )
        frame = pd.concat(frames).dropna().drop_duplicates()
        if len(frame := frame[frame["system"] != ""]):
            yield (
                name,
                Judgments("ratings", frame.reset_index(drop=True), name in outputs.systems.lower_is_better),
            )


def _with_unmarked(votes: pd.DataFrame, listed: pd.DataFrame) -> pd.DataFrame:
    """The votes about spans, each with the errors that it lists too. Both have `item`, `worker` and `label`."""
    more = {
        (item, worker): unmarked_in(answer)
        for item, worker, answer in listed[["item", "worker", "label"]].to_numpy(object).tolist()
    }
    rows = zip(votes["item"], votes["worker"], votes["label"], strict=True)
    labels = [[*spans, *more.get((item, worker), ())] for item, worker, spans in rows]
    return votes.assign(label=pd.Series(labels, votes.index, object))
