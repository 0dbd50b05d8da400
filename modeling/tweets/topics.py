"""How far a text belongs to each of the 27 top categories of Google's content classifier."""

import os
import re
from collections.abc import Sequence

import numpy as np

from errors import UserError
from jobs.progress import Progress
from modeling.cache import keep, recall
from modeling.catalogue import load
from modeling.tweets.services import Service

GOOGLE = "https://language.googleapis.com/v2/documents:classifyText"
GOOGLE_PER_MINUTE = 300
# From which a text counts as being about a category: Google's confidence, and the zero-shot similarity.
CONFIDENT, SIMILAR = 0.5, 0.2
# The zero-shot classifier compares a text with a category's name and these words.
CATEGORIES = {
    "Adult": "sex, porn, nudity",
    "Arts & Entertainment": "music, movies, TV shows, celebrities, concerts",
    "Autos & Vehicles": "cars, trucks, driving, motorcycles",
    "Beauty & Fitness": "hair, makeup, gym, workouts",
    "Books & Literature": "reading, novels, authors, poetry",
    "Business & Industrial": "companies, marketing, manufacturing, farming",
    "Computers & Electronics": "laptops, software, programming, gadgets",
    "Finance": "money, banks, loans, investing",
    "Food & Drink": "eating, cooking, restaurants, coffee, beer",
    "Games": "video games, consoles, board games",
    "Health": "illness, injury, doctors, medicine, sleep",
    "Hobbies & Leisure": "crafts, fishing, camping, parties, birthdays",
    "Home & Garden": "furniture, cleaning, repairs, plants",
    "Internet & Telecom": "mobile phones, wifi, email, websites",
    "Jobs & Education": "school, college, exams, work, careers",
    "Law & Government": "police, courts, elections, the military",
    "News": "politics, journalism, weather, current events",
    "Online Communities": "Twitter, Facebook, followers, blogs",
    "People & Society": "family, friends, relationships, religion",
    "Pets & Animals": "dogs, cats, wildlife",
    "Real Estate": "apartments, rent, buying a house",
    "Reference": "history, languages, definitions, maps",
    "Science": "physics, biology, mathematics, space",
    "Sensitive Subjects": "violence, racism, drugs, death, abuse",
    "Shopping": "clothes, shoes, stores, discounts, gifts",
    "Sports": "football, basketball, teams, players, matches",
    "Travel": "flights, hotels, holidays, trains",
}


def topic_scores(texts: Sequence[str], classifier: str, progress: Progress) -> np.ndarray:
    """A row for each text, of zeros for an empty one: Google's confidences, or else cosine similarities."""
    texts = [" ".join(re.sub(r"@\w+|https?://\S+", " ", text).split()) for text in texts]
    wanted = list(dict.fromkeys(filter(None, texts)))
    found = _google(wanted, progress) if classifier == "google" else _zero_shot(wanted, classifier, progress)
    return np.array([found.get(text, [0.0] * len(CATEGORIES)) for text in texts])


def assigned(scores: np.ndarray, classifier: str) -> np.ndarray:
    """Whether each text is about each category. Zero-shot gives it the nearest one, or none."""
    if classifier == "google":
        return scores >= CONFIDENT
    return (scores >= SIMILAR) & (scores == scores.max(axis=1, keepdims=True))


def topics_note(classifier: str) -> str:
    if classifier == "google":
        return "Topic categories are from Google's content classifier (API v2)."
    return f"Zero-shot similarity under {classifier} stands in for Google's content classifier."


def _zero_shot(texts: list[str], model: str, progress: Progress) -> dict[str, list[float]]:
    descriptions = [f"{name}: {words}" for name, words in CATEGORIES.items()]
    purpose = f"topic similarities {model} {descriptions}"
    known = recall(purpose, texts)
    if wanted := [text for text in texts if text not in known]:
        vectors = load("modeling.tweets.sentences.sentence_vectors")(descriptions + wanted, model, progress)
        similarity = vectors[len(descriptions) :] @ vectors[: len(descriptions)].T
        new = dict(zip(wanted, similarity.astype(float).round(4).tolist(), strict=True))
        keep(purpose, new)
        known |= new
    return known


def _google(texts: list[str], progress: Progress) -> dict[str, list[float]]:
    key = os.environ.get("TURNOUT_GOOGLE_API_KEY", "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise UserError("Set TURNOUT_GOOGLE_API_KEY to a key for Google's Cloud Natural Language API.")
    service = Service("Google's classifier", GOOGLE_PER_MINUTE, {"X-Goog-Api-Key": key}, progress)

    def ask(text: str) -> list[float]:
        reply = service.call("POST", GOOGLE, json={"document": {"type": "PLAIN_TEXT", "content": text}})
        confidences = dict.fromkeys(CATEGORIES, 0.0)
        # A wrong key is also a 400, and must not pass for a text that cannot be classified.
        if reply.status_code == 400 and re.search(
            r"too few tokens|language \S+ is not supported", reply.text
        ):
            return list(confidences.values())
        for category in service.read(reply, "Check TURNOUT_GOOGLE_API_KEY.").get("categories", []):
            top = category["name"].strip("/").split("/")[0].removesuffix(" & Transportation")
            if top in confidences:
                confidences[top] = max(confidences[top], float(category["confidence"]))
        return list(confidences.values())

    return service.answers("topics from Google", texts, ask)
