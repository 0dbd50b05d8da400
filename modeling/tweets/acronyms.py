"""Acronyms of social media, and the words that they stand for."""

import re
from pathlib import Path

from errors import UserError
from modeling.tweets.settings import resource_lines

# None is also an ordinary word, since they are matched in either case.
BUILT_IN = {
    "af": "as fuck",
    "afaik": "as far as I know",
    "asap": "as soon as possible",
    "atm": "at the moment",
    "b4": "before",
    "bc": "because",
    "bf": "boyfriend",
    "bff": "best friends forever",
    "brb": "be right back",
    "btw": "by the way",
    "dm": "direct message",
    "fb": "Facebook",
    "ffs": "for fuck's sake",
    "ftw": "for the win",
    "fwiw": "for what it is worth",
    "fyi": "for your information",
    "gf": "girlfriend",
    "hbd": "happy birthday",
    "hbu": "how about you",
    "hmu": "hit me up",
    "icymi": "in case you missed it",
    "idc": "I do not care",
    "idk": "I do not know",
    "iirc": "if I remember correctly",
    "ikr": "I know right",
    "ily": "I love you",
    "imho": "in my humble opinion",
    "imo": "in my opinion",
    "irl": "in real life",
    "jk": "just kidding",
    "lmao": "laughing my ass off",
    "lmk": "let me know",
    "lol": "laughing out loud",
    "nbd": "no big deal",
    "ngl": "not going to lie",
    "np": "no problem",
    "nvm": "never mind",
    "omg": "oh my god",
    "omw": "on my way",
    "pls": "please",
    "plz": "please",
    "ppl": "people",
    "rn": "right now",
    "rofl": "rolling on the floor laughing",
    "smh": "shaking my head",
    "tbh": "to be honest",
    "thx": "thanks",
    "ttyl": "talk to you later",
    "ty": "thank you",
    "wbu": "what about you",
    "wtf": "what the fuck",
    "wth": "what the hell",
    "wyd": "what are you doing",
    "yolo": "you only live once",
}
ENTRY = re.compile(r'\s*"?([^\s,:="]+)"?\s*[\s,:=][\s\-–—]*"?(\w.*?)"?\s*')


def read_acronyms(path: str) -> dict[str, str]:
    """A line of a file is an acronym, then a comma, tab, colon, dash or equals sign, then its words."""
    if not path:
        return BUILT_IN
    entries = {found[1].lower(): found[2] for found in map(ENTRY.fullmatch, resource_lines(path)) if found}
    if not entries:
        raise UserError(f"{path} has no lines such as: idk, I do not know")
    return entries


def acronyms_note(path: str) -> str:
    if path:
        return f"Acronyms are from {Path(path).name}."
    return f"Turnout's {len(BUILT_IN)} acronyms stand in for Sprout Social's list."
