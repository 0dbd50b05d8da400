from tests.support.studies import Visitor


def arrive(prolific, http):
    """A new participant's submission, and they themselves past the instructions; None if no place is free."""
    if not (sent := prolific.send_in()):
        return None
    entry, url = sent
    visitor = Visitor(client=http, path=http.get(url).headers["Location"])
    visitor.send({"start": "1"})
    return entry, visitor


def take_part(prolific, http, choose="RQ", minutes=10):
    entry, visitor = arrive(prolific, http)
    assert prolific.study["completion_codes"][0]["code"] in visitor.finish(choose).reply.text
    prolific.complete(entry, minutes)
    return entry
