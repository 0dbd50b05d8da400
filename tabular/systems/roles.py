"""Settles the role of each column, by what the user said and by the usual names. Or it asks."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from errors import UserError
from tabular.labels import as_number, means_no_label
from tabular.reading import NONE, Unclear, as_flags
from tabular.systems.cells import Cells, count_groups
from tabular.systems.reading import SystemsReading
from tabular.table import column_name
from tabular.votes.columns import BOOKKEEPING, ITEM, OF_THE_VOTE, WORKER, must_choose, named_among, one_named
from tabular.votes.raters import RATER

# In each, a name of an earlier group comes before any of a later one.
PROMPTS = (
    ("prompt_id", "promptid", "question_id", "article_id", "source_id", "query_id", "instruction_id", "qid"),
    ("segment_id", "seg_id", "segmentid", "segid"),
    ("prompt", "article", "source", "src", "query", "instruction", "input", "segment"),
    ("question", "doc", "document", "doc_id", "document_id", "docid"),
)
WORKERS = (
    (*WORKER, "evaluator", "evaluator_id", "reviewer", "reviewer_id", "voter", "voter_id", "judge_model"),
    (*(f"{name}_name" for name in WORKER), "username"),
)
SYSTEMS = (
    ("system", "system_name", "sys", "sys_name"),
    ("system_id", "sys_id"),
    ("model", "model_name", "generator", "method", "engine"),
    ("model_id",),
)
SCORES = ("score", "rating")
RANKS = ("rank", "ranking", "place", "order")
VOTES = ("ranking_id", "vote_id", "turn")
WINNERS = (
    ("winner",),
    ("win", "preference", "preferred", "verdict", "better", "choice", "vote", "label", "result"),
)
SIDES = (("a", "b"), ("1", "2"), ("x", "y"), ("left", "right"), ("first", "second"))
PAIRS = (
    *(
        (f"{noun}{gap}{a}", f"{noun}{gap}{b}")
        for noun in ("model", "system", "sys", "generator")
        for gap in ("_", "")
        for a, b in SIDES
    ),
    *((f"{a}{noun}", f"{b}{noun}") for noun in ("", "_model", "_system") for a, b in SIDES[3:]),
    ("a", "b"),
)
# The first of each two won.
DECIDED = (("winner", "loser"), ("chosen_model", "rejected_model"), ("model_chosen", "model_rejected"))
NO_SCORE = re.compile(
    r".*(_id|_index|_no|_number|length|len|tokens|words|chars|stamp)|(.*_)?(latency|cost|price)(_.*)?"
    r"|turn|round|seed|temperature|year"
)
EXPECTED = (
    *(name for names in (*PROMPTS, *WORKERS, *SYSTEMS, *PAIRS[:-1]) for name in names),
    *SCORES,
    "winner",
)
# The parts of a reading that name one column, and those that may name several.
SINGLE = ("worker", "system", "rank", "vote", "a", "b", "each")
SEVERAL = ("prompt", "score", "systems", "winner", "output", "by")
# The parts of which each belongs to one layout only.
LAYOUTS = (("a", "b", "winner"), ("score",), ("rank",), ("systems",))


def names_in(cells: Cells, part: str) -> list[str]:
    """The columns in a part of a settled reading."""
    return [] if part in ("", NONE) else named_among(cells.table, "columns", part, cells.header)


def as_named(cells: Cells, reading: SystemsReading) -> SystemsReading:
    """The reading, with the columns that it names checked, and spelled as the table has them."""
    parts = {}
    for part in (*SINGLE, *SEVERAL):
        given = getattr(reading, part)
        if column_name(given) == NONE and part in ("prompt", "worker", "output"):
            parts[part] = NONE
        elif given and part in SINGLE:
            parts[part] = one_named(cells.table, part, given, cells.header)
        elif given:
            parts[part] = ",".join(named_among(cells.table, part, given, cells.header))
    return replace(reading, **parts)


def settled(cells: Cells, reading: SystemsReading) -> SystemsReading:
    """The reading, with a column for each role that the votes need."""
    given = [next(filter(reading.parts().get, parts), "") for parts in LAYOUTS]
    if len(clashing := list(filter(None, given))) > 1:
        raise UserError(f"--{clashing[0]} and --{clashing[1]} are for different kinds of votes: give one.")
    if given[0] or not (any(given) or reading.system):
        reading = _with_pair(cells, reading, is_needed=bool(given[0]))
    if not (reading.a or reading.systems):
        reading = replace(reading, system=reading.system or usual_column(cells, reading, "system", SYSTEMS))
    reading = replace(reading, worker=reading.worker or usual_column(cells, reading, "worker", WORKERS))
    reading = replace(reading, prompt=reading.prompt or usual_prompt(cells, reading))
    return reading if reading.a or reading.systems else _with_answers(cells, reading)


def unused(cells: Cells, reading: SystemsReading) -> list[str]:
    """The columns that have no role yet."""
    parts = [getattr(reading, part) for part in (*SINGLE, *SEVERAL, "metric") if part != "by"]
    taken = {name for part in parts for name in [part, *part.split(",")]}
    return [name for name in cells.header if name not in taken]


def usual_column(
    cells: Cells, reading: SystemsReading, role: str, groups: Collection[Collection[str]]
) -> str:
    """The column with a usual name. Of several, any will do if they tell the same rows apart."""
    named = [name for name in unused(cells, reading) if any(name in names for names in groups)]
    filled = [name for name in named if any(map(str.strip, cells.coded(name)[1]))]
    # An instruction that is the same in every row is not the prompt, if another column can be.
    varied = [name for name in filled if role != "prompt" or len(cells.coded(name)[1]) > 1]
    for names in groups:
        if found := [name for name in varied or filled if name in names]:
            columns = [cells.labels(name) for name in found] if found[1:] else []
            if columns and count_groups(columns) > min(column.nunique() for column in columns):
                raise must_choose(cells.table, role, [*found, *([] if role == "system" else [NONE])])
            return found[0]
    return ""


def usual_prompt(cells: Cells, reading: SystemsReading) -> str:
    """The column or columns that are named as a prompt is. It asks about one that is named as an item is."""
    name = usual_column(cells, reading, "prompt", PROMPTS)
    documents = [each for each in unused(cells, reading) if each in PROMPTS[-1][1:] and each != name]
    if name.startswith("seg") and documents:
        # Segments may be numbered anew in each document.
        return f"{documents[0]},{name}"
    perhaps = [each for each in unused(cells, reading) if each in ITEM or _is_shared_id(cells, reading, each)]
    if not name and perhaps:
        choices = {
            perhaps[0]: "if all the outputs for one prompt share it",
            NONE: "if no column names the prompt",
        }
        raise Unclear(f"In {cells.name}, {perhaps[0]} may be the prompt", "prompt", choices)
    return name


def _is_shared_id(cells: Cells, reading: SystemsReading, name: str) -> bool:
    """Whether it is an id that several systems' outputs share, as SummEval's `id` and WMT's `sid` are."""
    if name not in ("id", "sid") or not reading.system:
        return False
    return count_groups([cells.labels(name), cells.labels(reading.system)]) > len(cells.coded(name)[1])


def _with_pair(cells: Cells, reading: SystemsReading, is_needed: bool) -> SystemsReading:
    """The reading with both sides and the winner, if the table has pairs."""
    if bool(reading.a) != bool(reading.b) or (reading.a and reading.a == reading.b):
        missing = "b" if reading.a else "a"
        raise must_choose(cells.table, missing, unused(cells, reading))
    if not reading.a:
        if not (pair := usual_pair(cells, reading)):
            if is_needed:
                raise Unclear(
                    f"It is not clear which two systems meet in {cells.name}; beside --b", "a", cells.header
                )
            return reading
        reading = replace(reading, a=pair[0], b=pair[1])
    if reading.winner:
        return reading
    if (reading.a, reading.b) in DECIDED:
        return replace(reading, winner=reading.a)
    ticks = [f"winner_{side}" for side in (reading.a, reading.b, "tie") if f"winner_{side}" in cells.header]
    winner = usual_column(cells, reading, "winner", WINNERS[:1]) or ",".join(ticks if ticks[1:] else [])
    if not (winner := winner or usual_column(cells, reading, "winner", WINNERS)):
        raise must_choose(cells.table, "winner", unused(cells, reading))
    return replace(reading, winner=winner)


def usual_pair(cells: Cells, reading: SystemsReading) -> tuple[str, str] | None:
    """The two columns that are named as the systems of a comparison are, if there are such."""
    found = [pair for pair in PAIRS if set(pair) <= set(cells.header)]
    if set(SYSTEMS[0]) & set(cells.header) and not reading.winner:
        return None
    found = found or [pair for pair in DECIDED if set(pair) <= set(cells.header)]
    if found[1:]:
        # The others may number the systems that one pair names.
        found = [pair for pair in found if not are_numbers(cells, pair[0])] or found
    if found[1:]:
        ways = ", or ".join(as_flags({"a": a, "b": b}) for a, b in found)
        raise UserError(f"It is not clear which two systems meet in {cells.name}: give {ways}.")
    return found[0] if found else None


def _with_answers(cells: Cells, reading: SystemsReading) -> SystemsReading:
    """The reading with its scores or ranks, where a row is one output or one list."""
    free = unused(cells, reading)
    if not (reading.score or reading.rank):
        scores, ranks = ([name for name in free if name in names] for names in (SCORES, RANKS))
        # A column named order more often says how the outputs stood on the screen.
        ranks = [name for name in ranks if name != "order"]
        numbers = [name for name in free if are_numbers(cells, name) and not _is_bookkeeping(name)]
        if len(scores + ranks) == 1:
            reading = replace(reading, score="".join(scores), rank="".join(ranks))
        elif reading.system and len(numbers) == 1:
            reading = replace(reading, score=numbers[0])
        elif reading.system:
            choices = {",".join(numbers): "for a ranking by each"} if numbers[1:] else {}
            choices |= dict.fromkeys(numbers or free, "")
            problem = f"It is not clear what holds the scores in {cells.name} (--rank is for places)"
            if not reading.worker and len(raters := list(filter(RATER.fullmatch, numbers))) > 1:
                raise Unclear(problem, "worker", {",".join(raters): "if each column is one person's"})
            raise Unclear(problem, "score", choices)
        else:
            raise _no_layout(cells, numbers)
    if reading.score and not reading.system:
        raise must_choose(cells.table, "system", unused(cells, reading))
    return reading


def _no_layout(cells: Cells, numbers: list[str]) -> UserError:
    wide = as_flags({"systems": ",".join(numbers[:30])}) if numbers[1:] else "--systems"
    return UserError(
        f"It is not clear how {cells.name} holds its votes: give --system with --score or --rank for a row for "
        f"each output, --a, --b and --winner for comparisons, or {wide} for a column for each system. "
        f"Its columns are {', '.join(name[:40] for name in cells.header[:20])}."
    )


def are_numbers(cells: Cells, name: str) -> bool:
    filled = [cell for cell in cells.sample(name) if not means_no_label(cell)]
    return bool(filled) and all(map(as_number, filled))


def _is_bookkeeping(name: str) -> bool:
    is_about = BOOKKEEPING.fullmatch(name) or OF_THE_VOTE.fullmatch(name) or NO_SCORE.fullmatch(name)
    return name in RANKS[-1:] or (bool(is_about) and name != "label")
