"""Tells which columns of a Qualtrics export are the items, or asks."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from tabular.reading import Unclear
from tabular.table import Table, column_name
from tabular.votes.tools.qualtrics_columns import PART, Column

# By question, the column of each item.
Layout = dict[str, dict[str, Column]]
# Such a question may have the items' options by chance, as when both are coded 1 and 2.
ABOUT_THE_PERSON = re.compile(
    r"consent|particip|\bage\b|how old|years old|gender|\bsex\b|\bmale\b|native|language|education|attention"
    r"|instructions|practice|\b(are|do|have|did) you(?! (think|agree|find|feel|prefer|rate))",
    re.IGNORECASE,
)
ONE_QUESTION = "answer"
CHOICES_OFFERED = 8


def layout_of(table: Table, columns: list[Column], named: str) -> Layout:
    """`named` is the user's name for the question, or for the columns that are its items."""
    loops = _loops(columns)
    if named and named != ONE_QUESTION:
        return _named(table, columns, loops, named)
    closed = [column for column in columns if not column.is_text] or columns
    plain = [column for column in closed if not column.loop]
    groups = _alike(plain)
    if len(loops) == 1 and len(next(iter(loops[0].values()))) > max(map(len, groups), default=0):
        return loops[0]
    # Among many text boxes, those may be the items.
    few_texts = len(columns) <= 3 * len(closed)
    if not loops and len(groups) == 1 and few_texts:
        return {ONE_QUESTION: {column.heading: column for column in groups[0]}}
    raise Unclear(
        f"It is not clear which columns of {table.name} are the items", "label", _choices(columns, loops)
    )


def _named(table: Table, columns: list[Column], loops: list[Layout], named: str) -> Layout:
    for loop in loops:
        for question in loop:
            if column_name(named) in (column_name(question), column_name(f"#_{question}")):
                return {named if name == question else name: own for name, own in loop.items()}
    chosen = [column for name in named.split(",") for column in _matching(columns, name.strip())]
    if not all(_matching(columns, name.strip()) for name in named.split(",")):
        raise Unclear(f"{table.name} has no answers in {named}", "label", _choices(columns, loops))
    return {named: {column.heading: column for column in chosen}}


def _matching(columns: list[Column], name: str) -> list[Column]:
    """The columns that a heading, a pattern such as Q#_1, or a range such as Q1:Q12 stands for."""
    pattern = re.compile(r"\d+".join(map(re.escape, column_name(name).split("#"))))
    found = [
        c for c in columns if any(pattern.fullmatch(column_name(own)) for own in (c.heading, c.question))
    ]
    if found:
        return found
    places = {column_name(column.heading): place for place, column in enumerate(columns)}
    for mark in re.finditer(r":|\.\.|-", name):
        first, last = (places.get(column_name(end)) for end in (name[: mark.start()], name[mark.end() :]))
        if first is not None and last is not None:
            between = columns[first : last + 1]
            return [column for column in between if not column.is_text] or between
    return []


def _loops(columns: list[Column]) -> list[Layout]:
    """The loop-and-merge blocks. Each counts its rounds from 1, so that only its own questions share items."""
    questions: Layout = defaultdict(dict)
    for column in columns:
        if column.loop:
            questions[column.question][column.loop] = column
    blocks: list[Layout] = []
    for question, own in questions.items():
        first = next(iter(own.values()))
        if not blocks or not _continues(blocks[-1], first):
            blocks.append({})
        blocks[-1][question] = own
    return blocks


def _continues(block: Layout, column: Column) -> bool:
    """Whether a question, which starts at this column, is in the same block."""
    if column.heading.endswith(")"):
        # The legacy format gives one question after another. Only names such as Q2.1 tell the block.
        return next(iter(block)).rpartition(".")[0] == column.question.rpartition(".")[0]
    return any(other.place > column.place for own in block.values() for other in own.values())


def _alike(columns: list[Column]) -> list[list[Column]]:
    """Groups of columns that seem to ask one question: by their names, texts and options."""
    stems = Counter(map(_stem, columns))
    texts = Counter(map(_criterion, columns))
    # A text that every item shares, or that none does, says nothing.
    has_criteria = sum(count > 1 for count in texts.values()) > 1
    personal = {
        c.place for c in columns if ABOUT_THE_PERSON.search(f"{c.heading.replace('_', ' ')} {c.text}")
    }
    # A few questions among many statements are asked of the respondent too.
    asking = {column.place for column in columns if column.text.rstrip().endswith("?")}
    personal |= asking if 3 * len(asking) < len(columns) else set()
    if len(personal) == len(columns):
        personal = set()
    groups: dict[tuple[str, str, bool], list[tuple[set[str], list[Column]]]] = defaultdict(list)
    for column in columns:
        stem = _stem(column) if stems[_stem(column)] > 1 else ""
        kin = groups[stem, _criterion(column) if has_criteria else "", column.place in personal]
        options, members = column.options, [column]
        for group in [group for group in kin if group[0] & options]:
            kin.remove(group)
            options, members = options | group[0], group[1] + members
        kin.append((options, members))
    found = [sorted(members, key=lambda c: c.place) for kin in groups.values() for _, members in kin]
    return sorted(found, key=len, reverse=True)


def _stem(column: Column) -> str:
    return re.sub(r"\d+", "#", column.question)


def _criterion(column: Column) -> str:
    """What a column asks, as far as that could be the same for several items: in a matrix, its row."""
    if PART.fullmatch(column.question):
        return column.text.rpartition(" - ")[2] or column.question.rpartition("_")[2]
    return column.text


def _choices(columns: list[Column], loops: list[Layout]) -> dict[str, str]:
    """Ways to name the items, the likeliest first."""
    plain = [column for column in columns if not column.loop and not column.is_text]
    written = [column for column in columns if not column.loop and column.is_text]
    groups = [group for group in _alike(plain) if len(group) > 1]
    if groups:
        # An item may stand apart only because its answers or its text are unusual.
        groups.insert(1, [c for c in plain if groups[0][0].place <= c.place <= groups[0][-1].place])
    matrices = defaultdict(list)
    for column in plain:
        if found := PART.fullmatch(column.heading):
            matrices[found[1]].append(column)
    groups = groups[:CHOICES_OFFERED] + [own for own in matrices.values() if len(own) > 1][:CHOICES_OFFERED]
    choices = {_listed(group, columns): group for group in [*groups, plain] if group}
    if len(written) > len(plain):
        choices[",".join(column.heading for column in written)] = written

    looped = [(question, list(own.values())) for loop in loops for question, own in loop.items()]
    offered = dict(looped[:CHOICES_OFFERED])
    if len(loops) > 1:
        # Blocks that were copied ask the same questions in the same order.
        for place in range(min(*map(len, loops), CHOICES_OFFERED)):
            questions = [list(loop)[place] for loop in loops]
            own = [c for loop, name in zip(loops, questions, strict=True) for c in loop[name].values()]
            choices[_pattern(questions, own, columns) or ",".join(questions)] = own
    ordered = sorted(
        (choices | offered).items(), key=lambda choice: len(choice[1]) < 2 or not choice[1][0].loop
    )
    return {name: _described(group) for name, group in ordered}


def _listed(group: list[Column], columns: list[Column]) -> str:
    """A short name for just these columns."""
    if pattern := _pattern([column.heading for column in group], group, columns):
        return pattern
    places = {column.place: place for place, column in enumerate(c for c in columns if not c.is_text)}
    runs = [[group[0]]]
    for earlier, column in pairwise(group):
        if places[column.place] != places[earlier.place] + 1:
            runs.append([])
        runs[-1].append(column)
    return ",".join(run[0].heading + (f":{run[-1].heading}" if len(run) > 1 else "") for run in runs)


def _pattern(names: list[str], group: list[Column], columns: list[Column]) -> str:
    """A name with # for one number, if it stands for these columns and no others."""
    for number in re.finditer(r"\d+", names[0]):
        pattern = f"{names[0][: number.start()]}#{names[0][number.end() :]}"
        if len(group) > 1 and [c.place for c in _matching(columns, pattern)] == [c.place for c in group]:
            return pattern
    return ""


def _described(group: list[Column]) -> str:
    options = sorted({option[:20] for column in group for option in column.options})
    listed = ", ".join(options[:4]) + (" and more" if len(options) > 4 else "")
    return f"for {len(group):,} {'items' if len(group) > 1 else 'item'} answered with {listed}"
