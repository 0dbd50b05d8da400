"""What is unfinished or left out, which the Release page, the command and the card all say."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from annotation.models import Study, Vote
from annotation.plurals import counted
from annotation.studies.pooling import in_words
from annotation.studies.scopes import task_of

# By question key, its `FinalCounts` as JSON has them.
Counts = Mapping[str, Mapping[str, Any]]


class Caveat(NamedTuple):
    fact: str
    # What would mend it, and the name of the page for that. Empty where nothing needs mending.
    remedy: str = ""
    page: str = ""
    # The key of the question that it is about, if any.
    question: str = ""


def caveats_of(study: Study, counts: Counts) -> list[Caveat]:
    """`counts` has those of each question that is released, if they are known."""
    final = {number for each in counts.values() for number in each["rounds"]} or set(
        study.rounds.filter(in_final_labels=True).values_list("number", flat=True)
    )
    found = []
    if study.round in final and study.state not in (Study.State.CLOSED, Study.State.ARCHIVED):
        name = f"Round {study.round}" if study.round > 1 else "The study"
        found.append(Caveat(f"{name} is not closed, so its labels may yet change.", "Close it", "study"))
    for key, each in counts.items():
        which = f" for `{key}`" if len(counts) > 1 else ""
        found += [caveat._replace(question=key) for caveat in _of_question(which, each)]
    simulated = study.all_votes.filter(round__in=final, status=Vote.Status.COUNTED, worker__simulated=True)
    if study.workers.filter(simulated=True).exists() and (votes := simulated.count()):
        fact = f"The release holds {counted(votes, 'simulated vote')}, which no person cast."
        found.append(Caveat(fact, "Exclude the simulated workers", "review"))
    return [*found, *_of_rounds(study, counts)]


def _of_question(which: str, counts: Mapping[str, Any]) -> Iterator[Caveat]:
    def items(name: str, one: str, many: str) -> str:
        return f"{counted(counts[name], 'item')} {one if counts[name] == 1 else many}"

    if counts["tied"]:
        yield Caveat(
            f"{items('tied', 'is', 'are')} tied{which}, with no final label.", "Adjudicate", "adjudicate"
        )
    if counts["no_votes"]:
        yield Caveat(f"{items('no_votes', 'has', 'have')} no answer{which}.")
    if counts["discarded"]:
        yield Caveat(f"{items('discarded', 'was', 'were')} discarded{which}, with no final label.")
    if counts["one_vote"]:
        yield Caveat(f"{items('one_vote', 'rests', 'rest')} on a single vote{which}.")


def _of_rounds(study: Study, counts: Counts) -> Iterator[Caveat]:
    rounds = list(study.rounds.all())
    if left_out := [each.number for each in rounds if not each.in_final_labels]:
        verb = "are" if left_out[1:] else "is"
        yield Caveat(f"{in_words(left_out).capitalize()} {verb} left out of the labels and the votes.")
    for key, each in counts.items():
        asked = [r.number for r in rounds if r.in_final_labels and key in task_of(study, r).by_key]
        if other := [number for number in asked if number not in each["rounds"]]:
            name = in_words(other).capitalize()
            yield Caveat(f"{name} asked `{key}` in another form, so those answers are left out.")
