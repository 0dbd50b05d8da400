"""A fake of the parts of Prolific's API that Turnout uses.

Where Prolific's OpenAPI description lies beside the checkout, each request and reply is checked against it.
"""

import json
import re
import secrets
import threading
from datetime import UTC, datetime, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import jsonschema
import yaml

SPEC = Path(__file__).resolve().parents[3] / "shared/facts/prolific-openapi.yaml"
MOVES = {
    "PUBLISH": (["UNPUBLISHED"], "PUBLISHING"),
    "SCHEDULE_PUBLISH": (["UNPUBLISHED"], "SCHEDULED"),
    "CANCEL_PUBLISH": (["SCHEDULED"], "UNPUBLISHED"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED", "AWAITING REVIEW"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "COMPLETED"),
}


class Refusal(Exception):
    pass


def as_json_schema(node):
    """OpenAPI 3.0 has its own word for null, and the description's oneOf lists overlap."""
    if isinstance(node, list):
        return [as_json_schema(each) for each in node]
    if not isinstance(node, dict):
        return node
    schema = {"anyOf" if key == "oneOf" else str(key): as_json_schema(value) for key, value in node.items()}
    return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") is True else schema


@cache
def spec():
    return SPEC.exists() and as_json_schema(yaml.load(SPEC.read_text(), yaml.CSafeLoader))


def violations(method, template, query, body, status, reply):
    if not spec():
        return []
    path = next(p for p in spec()["paths"] if re.sub(r"{\w+}", "*", p) == f"/api/v1/{template}/")
    operation = spec()["paths"][path][method.lower()]
    found = [
        f"{path} has no parameter {name}"
        for name in query
        if name not in [p["name"] for p in operation["parameters"]]
    ]
    for part, value in ((operation.get("requestBody"), body), (operation["responses"][str(status)], reply)):
        if part:
            schema = {**part["content"]["application/json"]["schema"], "components": spec()["components"]}
            found += [
                f"{path}: {error.message}" for error in jsonschema.Draft7Validator(schema).iter_errors(value)
            ]
    return found


def new_id():
    return secrets.token_hex(12)


class FakeProlific(ThreadingHTTPServer):
    def __init__(self, token):
        super().__init__(("127.0.0.1", 0), Handler)
        self.token, self.url, self.lock = token, f"http://127.0.0.1:{self.server_port}", threading.Lock()
        self.violations = []
        self.reset()
        spec()

    def reset(self):
        self.currency, self.balance = "USD", 1_000_000
        self.studies, self.submissions, self.batches = [], {}, {}
        # Each (submission id, amount) that left the account. Bonuses show on a submission only if `prompt`.
        self.payments, self.prompt = [], True
        # While this is set, a study that is published stays PUBLISHING.
        self.slow_to_publish = False

    @property
    def study(self):
        """The one study, in the status that it has come to by now."""
        [study] = self.studies
        places = study["total_available_places"]
        if study["status"] == "PUBLISHING" and not self.slow_to_publish:
            study["status"] = "ACTIVE"
        if study["status"] == "ACTIVE" and self.count("AWAITING REVIEW", "APPROVED") >= places:
            study["status"] = "AWAITING REVIEW"
        if study["status"] == "AWAITING REVIEW" and self.count("APPROVED") >= places:
            study["status"] = "COMPLETED"
        return study

    def count(self, *statuses):
        return sum(submission["status"] in statuses for submission in self.submissions.values())

    def vacant(self):
        if not self.studies:
            return 0
        return self.study["total_available_places"] - self.count("ACTIVE", "AWAITING REVIEW", "APPROVED")

    def cost(self):
        """What rewards and fees come to, if everyone who can now enter does and all are approved."""
        if not self.studies:
            return 0
        taken = self.count("ACTIVE", "AWAITING REVIEW", "APPROVED")
        open_places = self.vacant() if self.study["status"] in ("ACTIVE", "PUBLISHING") else 0
        return (taken + open_places) * self.study["reward"] * 4 // 3

    def move(self, action):
        """False if the study's status does not allow it."""
        study, (before, after) = self.study, MOVES[action]
        allowed = study["status"] in before
        if allowed:
            study["status"] = after
        return allowed

    def send_in(self):
        """A new participant's submission and the address that they are sent to, if a place is free."""
        if self.study["status"] != "ACTIVE" or self.vacant() <= 0:
            return None
        entry = {"id": new_id(), "participant": new_id(), "study_id": self.study["id"], "status": "ACTIVE"}
        entry |= {"started_at": datetime.now(UTC).isoformat(), "completed_at": None, "bonus_payments": []}
        self.submissions[entry["id"]] = entry
        values = {
            "PROLIFIC_PID": entry["participant"],
            "STUDY_ID": entry["study_id"],
            "SESSION_ID": entry["id"],
        }
        return entry, re.sub(r"{{%(\w+)%}}", lambda found: values[found[1]], self.study["external_study_url"])

    def complete(self, entry, minutes=10):
        """The participant enters the code. Returns the study's status, which that may change."""
        completed = datetime.fromisoformat(entry["started_at"]) + timedelta(minutes=minutes)
        entry |= {"status": "AWAITING REVIEW", "completed_at": completed.isoformat()}
        return self.study["status"]

    def answer(self, method, template, id_, query, body):
        match method, template:
            case "GET", "workspaces":
                return 200, {"results": [{"id": "a" * 24, "title": "Lab"}]}
            case "GET", "workspaces/*/projects":
                return 200, {"results": [{"id": "b" * 24, "title": "Questions", "type": "PRIVATE"}]}
            case "GET", "workspaces/*/balance":
                return 200, {"currency_code": self.currency, "available_balance": self.balance}
            case "GET", "filters":
                countries = {"0": "United Kingdom", "1": "United States"}
                return 200, {"results": [{"filter_id": "current-country-of-residence", "choices": countries}]}
            case "POST", "study-cost-calculator":
                return 200, {"total_cost": body["reward"] * body["total_available_places"] * 4 / 3}
            case "GET", "projects/*/studies":
                return 200, {"results": self.studies}
            case "POST", "studies":
                self.studies.append({**body, "id": new_id(), "status": "UNPUBLISHED"})
                return 201, self.studies[-1]
            case "GET", "studies/*":
                return 200, self.study
            case "PATCH", "studies/*":
                if body["total_available_places"] < self.study["total_available_places"]:
                    raise Refusal(400, "Places can only go up.")
                restarts = self.study["status"] == "COMPLETED"
                restarts &= body["total_available_places"] > self.study["total_available_places"]
                self.study.update(body, **{"status": "ACTIVE"} if restarts else {})
                return 200, self.study
            case "POST", "studies/*/transition":
                if not self.move(body["action"]):
                    raise Refusal(400, f"The study is {self.study['status']}.")
                return 200, self.studies[0]
            case "GET", "submissions":
                return 200, self.page_of_submissions(query)
            case "GET", "submissions/*" if id_ in self.submissions:
                return 200, self.submissions[id_]
            case "POST", "submissions/*/transition":
                return 200, self.decide(self.submissions[id_], body)
            case "POST", "submissions/bonus-payments":
                whom, decimal = body["csv_bonuses"].split(",")
                batch, amount = new_id(), round(float(decimal) * 100)
                self.batches[batch] = whom, amount
                return 201, {"id": batch, "amount": amount, "total_amount": amount * 4 / 3}
            case "POST", "bulk-bonus-payments/*/pay":
                whom, amount = self.batches[id_]
                self.payments.append((whom, amount))
                self.submissions[whom]["bonus_payments"] += [amount] * self.prompt
                return 202, "The payments are being processed."
        raise Refusal(404, "Not found.")

    def page_of_submissions(self, query):
        page, size = int(query.get("page", 1)), min(int(query.get("page_size", 20)), 100)
        found = list(self.submissions.values())[(page - 1) * size : page * size]
        if page > 1 and not found:
            raise Refusal(404, "Invalid page.")
        more = (
            f"{self.url}/api/v1/submissions/?page={page + 1}" if page * size < len(self.submissions) else None
        )
        shared = ("id", "status", "started_at", "completed_at")
        results = [
            {**{k: s[k] for k in shared}, "participant_id": s["participant"], "has_siblings": False}
            for s in found
        ]
        return {
            "results": results,
            "_links": {"next": {"href": more}},
            "meta": {"count": len(self.submissions)},
        }

    def decide(self, entry, body):
        if (entry["status"], body["action"]) == ("APPROVED", "APPROVE"):
            return entry
        if entry["status"] != "AWAITING REVIEW" or (
            body["action"] == "REJECT" and len(body["message"]) < 100
        ):
            raise Refusal(400, "The submission cannot make this transition.")
        entry["status"] = {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[body["action"]]
        self.payments += [(entry["id"], self.study["reward"])] * (body["action"] == "APPROVE")
        return entry


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        path, query = url.path.removeprefix("/api/v1/").removesuffix("/"), dict(parse_qsl(url.query))
        id_ = next(iter(re.findall(r"[0-9a-f]{24}", path)), "?")
        template = path.replace(id_, "*")
        with fake.lock:
            try:
                if self.headers["Authorization"] != f"Token {fake.token}":
                    raise Refusal(401, f"Invalid token: {self.headers['Authorization']}")
                status, reply = fake.answer(self.command, template, id_, query, body)
                fake.violations += violations(self.command, template, query, body, status, reply)
            except Refusal as refusal:
                status, detail = refusal.args
                reply = {
                    "error": {"status": status, "error_code": 140000, "title": "Error", "detail": detail}
                }
            content = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PATCH = do_POST

    def log_message(self, *arguments):
        pass
