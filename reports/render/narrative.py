"""A report's methods paragraph."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from annotation.media.kinds import NOUNS
from annotation.plurals import counted
from crowds.money import written
from reports.render.final_labels import are_the_crowds, final_sentences
from reports.render.numbers import listed
from reports.render.rounds import rounds_in_methods, versions_sentence
from reports.systems import reported

if TYPE_CHECKING:
    from reports.questions.base import Section

Report = dict[str, Any]

SOURCES = {
    "link": "through a public link",
    "invited": "by personal invitation",
    "panel": "from a participant panel",
    "prolific": "on Prolific",
    "mturk": "through HITs",
    "import": "on another platform",
}
RULES = {
    "majority": "majority vote",
    "dawid_skene": "Dawid and Skene's model",
    "best": "Turnout's combined model of worker reliability",
}
CHECKS = {
    "check": "hidden check items",
    "practice": "practice items with feedback",
    "quiz": "a qualifying quiz",
}


def methods(facts: Report, sections: "Sequence[Section]") -> str:
    """A paragraph for a paper: how the votes were collected, and how well they agree."""
    sentences = [*rounds_in_methods(facts), collection(facts), reported.methods(facts)]
    clauses = [each.intervals() for each in sections if each.intervals() in each.methods]
    # Where several questions have it alike, it is said once.
    shared = clauses[0] if clauses[1:] and len(set(clauses)) == 1 else ""
    for section in sections:
        partial = section.answered < facts["votes"]
        if section.methods and (len(sections) > 1 or partial):
            shown = f" of the {section.asked:,} times that it was asked" if section.left_blank else " times"
            answered = f", answered {section.answered:,}{shown}" if partial else ""
            sentences.append(f"For “{section.question}” ({section.key}{answered}):")
        sentences.append(section.methods.replace(f"; {shared}", "") if shared else section.methods)
    if shared:
        sentences.append(f"All {shared}.")
    if not are_the_crowds(facts):
        sentences += final_sentences(facts)
    return " ".join(filter(None, sentences))


def collection(facts: Report) -> str:
    """Who voted, on what, for what pay, and what was left out."""
    unit, sources = facts["unit"], [SOURCES.get(crowd, crowd) for crowd in facts["crowds"]]
    recruited = f", recruited {listed(sources)}" if sources and not facts["simulated_votes"] else ""
    sentences = [
        f"We collected {counted(facts['votes'], 'vote')} on {counted(facts['items'], unit)} ({_aim(facts)}) "
        f"from {counted(facts['workers'], 'worker')}{recruited}."
    ]
    if facts["simulated_votes"]:
        sentences.append(f"Of these votes, {facts['simulated_votes']:,} are simulated.")
    if set(facts["crowds"]) != {"import"}:
        sentences.append(_asked(facts))
    if revised := versions_sentence(facts):
        sentences.append(revised)
    if facts["edited_votes"]:
        sentences.append(
            f"Workers went back and changed {counted(facts['edited_votes'], 'vote')}; "
            "the figures use their last answers."
        )
    steps = ["a consent form"] * facts["consent"] + [CHECKS[purpose] for purpose in facts["checks"]]
    sentences += [f"The study included {listed(steps)}."] if steps else []
    sentences += _pay(facts)
    left_out = [
        f"{count:,} {status}"
        for status in ("excluded", "rejected", "returned", "late")
        if (count := facts[f"{status}_votes"])
    ]
    if facts["excluded_workers"]:
        sentences.append(f"We excluded {counted(facts['excluded_workers'], 'worker')}.")
    if facts["rejected_elsewhere"]:
        sentences.append(
            f"We left out {counted(facts['rejected_elsewhere'], 'rejected assignment')} on import."
        )
    if facts["set_aside"]:
        sentences.append(
            f"We set aside {counted(facts['set_aside'], 'submission')} whose answers could not be used."
        )
    if facts["erased_workers"]:
        sentences.append(f"We erased the data of {counted(facts['erased_workers'], 'worker')}.")
    if left_out:
        sentences.append(f"Votes left out of these figures: {listed(left_out)}.")
    # Nobody here knows what was taken out of a file before it came.
    elif not any(
        facts[key] for key in ("has_imported_votes", "rejected_elsewhere", "set_aside", "erased_workers")
    ):
        sentences.append("No vote was excluded.")
    return " ".join([*sentences, *_labelling(facts)])


def _aim(facts: Report) -> str:
    """Say how many votes each item was to get."""
    first, *others = facts["quotas"] or [{"votes": facts["votes_per_item"]}]
    each = f"{first['votes']} for each"
    if others:
        parts = [f"{row['votes']} on {row['items']:,}" for row in others[:-1]]
        rest = f"{others[-1]['votes']} on the other {others[-1]['items']:,}"
        each = listed([f"{first['votes']} votes on {counted(first['items'], facts['unit'])}", *parts, rest])
    if facts["stop_early"]:
        return f"up to {each}, stopping once {'a' if others else 'its'} label was settled"
    return f"{'most often' if facts['imported'] and not others else 'aiming for'} {each}"


def _pay(facts: Report) -> Iterator[str]:
    """Say what each paid crowd was paid, and who could join it."""
    for pay in facts["pay"]:
        reward, wage = (
            amount and written(amount, facts["currency"]) for amount in (pay["reward"], pay["median_wage"])
        )
        median = f", a median of {wage} an hour" if wage else ""
        yield f"Those recruited {SOURCES[pay['crowd']]} were paid {reward} for {counted(pay['pages'], 'page')}{median}."
    needs = [f"to live in {facts['country']}"] * bool(facts["country"])
    needs += [f"to have an approval rate of {facts['min_approval']}% or more"] * bool(facts["min_approval"])
    if facts["pay"] and needs:
        yield f"Paid workers had {listed(needs)}."


def _asked(facts: Report) -> str:
    """Say what workers were asked, and how it was laid out."""
    unit, asked = facts["unit"], f"“{facts['question']}”"
    if facts["question_count"] > 1:
        some = facts["conditional_questions"]
        asked = f"{facts['question_count']} questions about each {unit}"
        asked += f" ({some} of them only after certain answers)" if some else ""
    order = ""
    if facts["shuffles_texts"]:
        things = " and ".join(NOUNS.get(kind, "texts") for kind in facts.get("shuffled_kinds", ["text"]))
        order = f", with {'each pair' if unit == 'pair' else f'the {things}'} in a random order"
    blind = " They were not told which system wrote what." if facts["hides_systems"] else ""
    return f"Workers were asked {asked}, {counted(facts['items_per_page'], unit)} to a page{order}.{blind}"


def _labelling(facts: Report) -> Iterator[str]:
    """Say how votes became labels, where any question has them."""
    if facts["has_labels"]:
        names = " or ".join(f"“{name}”" for name in facts["discards"])
        scope = " for that question" if facts["question_count"] > 1 else ""
        discard = f", and an item that anyone called {names} was discarded{scope}" if names else ""
        yield f"Labels come from {RULES[facts['method']]}{discard}."
    if facts["has_spans"]:
        yield f"Workers' answers about spans are merged by {RULES[facts['method']]}."
    if len(facts["quotas"]) > 1 and facts["quotas"][-1]["votes"] == 1:
        chance = "; Fleiss' κ, in Gwet's form, estimates chance from all votes" if facts["has_labels"] else ""
        yield f"Agreement is measured on the {facts['unit']}s that have several votes{chance}."
    # Among several rounds a ruling may have given way, and `final_sentences` counts those that stand.
    if facts["adjudicated"] and len(facts.get("rounds", ())) < 2:
        some = "a" if facts["question_count"] > 1 else "the"
        yield f"An adjudicator set {some} final label of {counted(facts['adjudicated'], facts['unit'])}."
