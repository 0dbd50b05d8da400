"""Word vectors, from a file of word2vec or GloVe, or else from a hub model's table of tokens."""

import gzip
import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from errors import UserError

DEFAULT = "sentence-transformers/all-MiniLM-L6-v2"


def word_vectors(words: Sequence[str], source: str, size: int) -> np.ndarray:
    """A row for each word, of zeros for an unknown one. A file sets its own size."""
    if not Path(source).expanduser().is_file():
        tokenizer, table, unknown = _hub_table(source, size)
        pieces = [each.ids for each in tokenizer.encode_batch(list(words), add_special_tokens=False)]
        rows = [table[ids].mean(axis=0) if ids and unknown not in ids else 0 * table[0] for ids in pieces]
        return np.array(rows, np.float32).reshape(len(words), table.shape[1])
    wanted = {form.encode() for word in words for form in (word, word.lower())} | {b""}
    try:
        found = dict(_read(Path(source).expanduser(), wanted))
        return np.array(
            [found.get(w.encode(), found.get(w.lower().encode(), found[b""])) for w in words], np.float32
        ).reshape(len(words), len(found[b""]))
    except (ValueError, KeyError, EOFError, gzip.BadGzipFile):
        raise UserError(f"{source} is not a whole file of word2vec or GloVe vectors.") from None


def vectors_note(source: str, size: int, paper: str) -> str:
    if Path(source).expanduser().is_file():
        return f"Word vectors are from {Path(source).name}."
    return f"The token embeddings of {source}, reduced to {size} dimensions, stand in for {paper}."


def _read(path: Path, wanted: set[bytes]) -> Iterator[tuple[bytes, np.ndarray]]:
    """The wanted words, and zeros under the empty word."""
    file: IO[bytes]
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:  # type: ignore[assignment]
        first = file.readline(100_000).split()
        has_header = len(first) == 2 and all(map(bytes.isdigit, first))
        size = int(first[1]) if has_header else len(first) - 1
        yield b"", np.zeros(size, np.float32)
        if ".bin" in path.suffixes:
            for _ in range(int(first[0])):
                word = b"".join(iter(lambda: file.read(1) or b" ", b" ")).strip()
                numbers = np.frombuffer(file.read(4 * size), np.float32, size)
                if word in wanted:
                    yield word, numbers
            return
        if not has_header:
            file.seek(0)
        for line in file:
            word, _, rest = line.partition(b" ")
            # A few of GloVe's words hold spaces, and are none of ours.
            if word and word in wanted and len(parts := rest.split()) == size:
                yield word, np.array(parts, np.float32)


def hub_file(model: str, name: str) -> Path:
    """From a folder, else from the hub's cache, else from the hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(model, name).is_file():
        return Path(model, name)
    try:
        cached = try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
    except Exception:  # The hub's client has many kinds of error, and they all mean this.
        raise UserError(
            f"{model} is not a file here, and {name} could not be fetched for it from the hub."
        ) from None


@lru_cache(maxsize=4)
def _hub_table(model: str, size: int) -> tuple[Any, np.ndarray, int | None]:
    """Reduced along the table's own principal axes, so that no text of ours shapes it."""
    from safetensors import safe_open
    from tokenizers import Tokenizer

    text = hub_file(model, "tokenizer.json").read_text("utf-8")
    tokenizer = Tokenizer.from_str(text)
    tokenizer.no_padding()
    with safe_open(hub_file(model, "model.safetensors"), "numpy") as stored:
        endings = ("word_embeddings.weight", "tok_embeddings.weight", "embeddings")
        names = [name for name in list(stored.keys()) if name.endswith(endings)]
        if not names:
            raise UserError(f"{model} has no table of token embeddings.")
        table = stored.get_tensor(names[0]).astype(np.float32)
    table -= table.mean(axis=0)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, ::-1][:, :size]
    table /= np.linalg.norm(table, axis=1).mean()
    return tokenizer, table, tokenizer.token_to_id(json.loads(text)["model"].get("unk_token") or "")
