"""Times the import of a seeded dump like the first paper's, beside a bare `json.loads` loop over it.

python -m benchmarks.dump [POSTS...] [--keep FOLDER]
"""

import argparse
import json
import resource
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import new_home, turnout
from tabular.files import open_text, zstd

POSTS_PER_THREAD = 147
POSTS_AT_ONCE = 200_000
FIRST_SECOND, LAST_SECOND = 1_241_136_000, 1_461_974_400
# Fields that the import has no use for, but must read past.
UNUSED = dict.fromkeys(
    [
        "approved_by",
        "associated_award",
        "author_flair_background_color",
        "author_flair_css_class",
        "author_flair_text",
        "author_flair_text_color",
        "banned_by",
        "collapsed_reason",
        "removal_reason",
    ]
) | {
    "all_awardings": [],
    "archived": False,
    "author_flair_type": "text",
    "can_gild": True,
    "collapsed": False,
    "controversiality": 0,
    "gilded": 0,
    "locked": False,
    "no_follow": True,
    "send_replies": True,
    "stickied": False,
    "subreddit_id": "t5_2qzb6",
    "subreddit": "IAmA",
}


def base36(numbers: np.ndarray) -> pl.Series:
    digits = np.frombuffer(b"0123456789abcdefghijklmnopqrstuvwxyz", np.uint8)
    letters = digits[numbers[:, None] // 36 ** np.arange(6, -1, -1) % 36]
    return pl.Series(letters.view("S7").ravel()).cast(pl.String)


def sentences(draw: np.random.Generator, count: int) -> pl.Series:
    """Made-up words with Zipf's frequencies, and some of the markup that real posts have."""
    letters = list("etaoinshrdlucmwfgypb")
    words = ["".join(draw.choice(letters, draw.integers(2, 5 if n < 100 else 10))) for n in range(30_000)]
    words[150:157] = ["*very*", "&amp;", "Dr. Lee", "U.S.", "[this](https://example.com/a)", "it’s", '"so"']
    weights = 1 / np.arange(1, len(words) + 1)
    lengths = draw.integers(5, 26, count)
    chosen = pl.Series(words).gather(draw.choice(len(words), lengths.sum(), p=weights / weights.sum()))
    frame = pl.DataFrame({"word": chosen, "sentence": np.repeat(np.arange(count), lengths)})
    text = frame.group_by("sentence", maintain_order=True).agg(pl.col("word").str.join(" "))["word"]
    return text.str.head(1).str.to_uppercase() + text.str.slice(1)


def comments(
    draw: np.random.Generator, pool: pl.Series, threads: np.ndarray, sizes: np.ndarray, starts: np.ndarray
) -> pl.DataFrame:
    count = int(sizes.sum())
    thread, place = np.repeat(threads, sizes), np.concatenate([np.arange(size) for size in sizes])
    number = 36**6 + thread * 30_000 + place
    first_tier = (draw.random(count) < 0.36) | (place == 0)
    by_host = ~first_tier & (draw.random(count) < 0.3) & (place < 0.9 * np.repeat(sizes, sizes))
    parent = np.maximum(number - 1 - draw.geometric(0.3, count), number - place)
    asks = draw.random(count) < np.where(first_tier, 0.715, 0.12)
    extra = np.where(draw.random(count) < 0.27, 0, draw.integers(1, 5, count))
    said = [pl.lit(pool.gather(draw.integers(0, len(pool), count))) for _ in range(5)]
    marks = pl.Series([". ", "! ", ".\n\n", "? "])
    moment = np.repeat(starts, sizes) + place * 20 + draw.integers(0, 20, count)
    frame = pl.DataFrame(
        {
            "id": base36(number),
            "link_id": base36(36**6 + thread),
            "parent_id": base36(parent),
            "author": base36(np.where(by_host, thread, draw.integers(10**6, 3 * 10**6, count))),
            "created_utc": moment,
            "retrieved_on": moment + 10**7,
            "score": draw.geometric(0.1, count),
            "is_submitter": by_host,
            "edited": draw.random(count) < 0.03,
        }
    )
    body = pl.concat_str(
        *(
            pl.when(pl.Series(extra > n)).then(said[n] + marks.gather(draw.choice([0, 0, 0, 1, 2, 3], count)))
            for n in range(4)
        ),
        said[4],
        pl.when(pl.Series(asks)).then(pl.lit("?")).otherwise(pl.lit(".")),
        pl.when("edited").then(pl.lit("\n\nEDIT: thanks for answering!")),
        ignore_nulls=True,
    )
    return frame.with_columns(
        body=pl.when(pl.Series(draw.random(count) < 0.02)).then(pl.lit("[deleted]")).otherwise(body),
        author="user_" + pl.col("author"),
        author_fullname="t2_" + pl.col("author"),
        link_id="t3_" + pl.col("link_id"),
        parent_id=pl.when(pl.Series(first_tier))
        .then("t3_" + pl.col("link_id"))
        .otherwise("t1_" + pl.col("parent_id")),
        permalink=pl.format("/r/IAmA/comments/{}/i_am_a_made_up_host_ask_me_anything/{}/", "link_id", "id"),
        distinguished=None,
    ).sort("created_utc")


def blocks(posts: int, seed: int) -> Iterator[pl.DataFrame]:
    draw = np.random.default_rng(seed)
    pool = sentences(draw, 400_000)
    weights = np.minimum(draw.lognormal(0, 1.75, max(posts // POSTS_PER_THREAD, 1)), 600)
    sizes = 1 + draw.multinomial(posts - 2 * len(weights), weights / weights.sum())
    starts = np.sort(draw.integers(FIRST_SECOND, LAST_SECOND, len(sizes)))
    for threads in np.array_split(np.arange(len(sizes)), max(posts // POSTS_AT_ONCE, 1)):
        yield pl.DataFrame(
            {
                "id": base36(36**6 + threads),
                "author": "user_" + base36(threads),
                "created_utc": starts[threads],
                "num_comments": sizes[threads],
                "title": pool.sample(len(threads), seed=seed) + ". AMA!",
                "selftext": pool.sample(len(threads), seed=seed + 1) + ".",
            }
        )
        yield comments(draw, pool, threads, sizes[threads], starts[threads])


def write_dump(path: Path, posts: int, seed: int = 0) -> Path:
    unused = (json.dumps(UNUSED, separators=(",", ":"))[:-1] + ",").encode()
    with zstd.open(path, "wb") as file:
        for block in blocks(posts, seed):
            for part in block.iter_slices(20_000):
                file.write(unused + part.write_ndjson().encode()[1:].replace(b"\n{", b"\n" + unused))
    return path


def bare_loop(path: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    started, cpu = time.perf_counter(), time.process_time()
    with open_text(path) as (lines, _):
        for line in lines:
            json.loads(line)
    return time.perf_counter() - started, time.process_time() - cpu


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", nargs="*", type=int, default=[1_000_000, 10_000_000])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the dumps between runs")
    options, home = parser.parse_args(), new_home()
    turnout("import_reddit", "warm-up", write_dump(home / "small.zst", 20_000))
    for posts in options.posts:
        path = (options.keep or home) / f"dump-{posts}.zst"
        if not path.exists():
            write_dump(path, posts)
        before = children_cpu()
        result = turnout("import_reddit", f"dump-{posts}", path)
        cpu = children_cpu() - before
        bare, bare_cpu = bare_loop(path)
        print(
            f"{posts:,} posts, {result['questions']:,} questions, {result['pairs']:,} pairs: "
            f"{result['seconds']:.1f} s ({cpu:.1f} s of CPU) in {result['megabytes']:,.0f} MB; "
            f"json.loads {bare:.1f} s ({bare_cpu:.1f} s of CPU); ratio {result['seconds'] / bare:.2f}"
        )


if __name__ == "__main__":
    main()
