"""The table of items and their discussions, which may be used at any time."""

import re

from hypothesis.stateful import rule

from annotation.models import Vote
from annotation.studies.references import asked_items
from tests.stateful.base import Install, pick, picks, ways


class Items(Install):
    @rule()
    def list_the_disputed_items(self):
        """Whatever has happened since the index was made, the table has the votes as they now stand."""
        study, given = self.study, {}
        for item_id, answers in study.votes.filter(status=Vote.Status.COUNTED).values_list("item", "answers"):
            given.setdefault(item_id, set()).add(answers.get("label"))
        address = f"/studies/study/items/?round={study.round}&question=label&only=disputed&answers=show"
        reply = self.client.get(address, follow=True)
        assert reply.status_code == 200
        listed = set(map(int, re.findall(r'href="/studies/study/items/(\d+)/', reply.text)))
        assert listed == {item_id for item_id, labels in given.items() if len(labels - {None}) > 1}

    @rule(item=picks, way=ways)
    def comment_on_an_item(self, item, way):
        """A comment is stored once, and leaves the figures as they are."""
        study = self.study
        item_id = pick(sorted(asked_items(study)), item)
        if self.press(self.tab(f"items/{item_id}/", way), way, "Comment", text="Hard to say"):
            assert study.comments.filter(item=item_id, by="researcher").count() == 1
            assert self.study.revision == study.revision
