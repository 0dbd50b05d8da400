"""How alike two sets are, by Jaccard's index and by Passonneau's MASI."""

from collections.abc import Iterator

import numpy as np

from agreement.answers import flattened, runs, tally

# Sets are compared this many pairs at a time, which bounds the memory and stays in the processor's cache.
BLOCK = 2**18


def jaccard(shared: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The share of their union that sets of these sizes have in common. Two empty sets are the same."""
    union = first + second - shared
    return np.where(union > 0, shared / np.maximum(union, 1), 1)


def masi(shared: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Jaccard's index, times 1 for equal sets, 2/3 where one holds the other, and 1/3 otherwise."""
    return jaccard(shared, first, second) * (1 + (shared == first).astype(int) + (shared == second)) / 3


MEASURES = {"masi": masi, "jaccard": jaccard}


def summed_similarity(
    sets: np.ndarray, label: np.ndarray, groupings: list[np.ndarray]
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Sum the similarity of pairs of votes, in both orders and with each vote paired with itself too.

    `sets` are distinct and the smallest first. `label` and each grouping have a code for each vote.
    Gives each set's sum with all votes, and for each grouping the sum within each group.
    Each result has a row for each of MEASURES.
    """
    used = np.bincount(label, minlength=len(sets)).astype(float)
    with_all = np.zeros((len(MEASURES), len(sets)))
    tallies = [tally(groups, label) for groups in groupings]
    ends = [np.searchsorted(group, group, side="right") for group, _, _ in tallies]
    within = [np.tile(np.bincount(group, count**2), (len(MEASURES), 1)) for group, _, count in tallies]
    for start, stop, blocks in _blocks(sets):
        for sums, block in zip(with_all, blocks, strict=True):
            sums[start:stop] += block @ used[start:]
            sums[stop:] += used[start:stop] @ block[:, stop - start :]
        for (group, code, count), end, by_group in zip(tallies, ends, within, strict=True):
            first, second = _with_later(np.flatnonzero((start <= code) & (code < stop)), end)
            cells, pairs = (code[first] - start, code[second] - start), 2 * count[first] * count[second]
            for sums, block in zip(by_group, blocks, strict=True):
                sums += np.bincount(group[first], pairs * block[cells], len(sums))
    return with_all, within


def _with_later(places: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair each place with every later one before its end. Place 0 with end 3 gives [0, 0] and [1, 2]."""
    later = ends[places] - places - 1
    first = np.repeat(places, later)
    return first, first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)


def _blocks(sets: np.ndarray) -> Iterator[tuple[int, int, list[np.ndarray]]]:
    """By each measure, the similarity of the sets from `start` to `stop` with those from `start` on."""
    owner, option, names = flattened(sets)
    sizes, size_code = np.unique(np.bincount(owner, minlength=len(sets)), return_inverse=True)
    step = max(BLOCK // len(sets), 1)
    for size, run in zip(sizes, runs(size_code, len(sizes)), strict=True):
        # Few overlaps and sizes are possible, so each is worked out once and then looked up.
        tables = [measure(np.arange(size + 1), size, sizes[:, None]) for measure in MEASURES.values()]
        for start in range(run.start, run.stop, step):
            stop = min(start + step, run.stop)
            begin, end = np.searchsorted(owner, [start, stop])
            present = np.unique(option[begin:end])
            row = np.full(len(names), len(present))
            row[present] = np.arange(len(present))
            # The last row takes the options that no set of this block has.
            has = np.zeros((len(present) + 1, len(sets) - start), np.float32)
            has[row[option[begin:]], owner[begin:] - start] = 1
            cells = (has[:-1, : stop - start].T @ has[:-1]).astype(np.intp)
            cells += size_code[start:] * (size + 1)
            yield start, stop, [table.take(cells) for table in tables]
