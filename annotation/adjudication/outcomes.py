"""How an item's final answer came about. They stand apart from the figures, so that a page needs no pandas."""

ADJUDICATED, TIE, DISCARDED, NOT_ASKED, NO_VOTES = "adjudicated", "tie", "discarded", "not asked", "no votes"
# The outcomes of an answer that the votes gave by themselves.
AGREED = ("majority", "inferred", "consensus", "mean", "listed")
# The outcomes of a condition that say whether its follow-ups apply. After any other, they keep their answers.
DECIDED = (*AGREED, ADJUDICATED, NOT_ASKED)
