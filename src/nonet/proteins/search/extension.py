"""Alignments, grown from seeds until their score drops (Altschul et al. 1997)."""

import numba
import numpy as np
import pandas as pd
from numba import uint64 as u64

from nonet.parallel import map_threads
from nonet.proteins.search.encoding import MASKED, MATRIX, SCALE, UNKNOWN, Encoded
from nonet.proteins.search.hits import RANGES
from nonet.proteins.search.scoring import GAP_EXTEND, GAP_OPEN

# In BLOSUM62 units: how far a score may fall below its best, without gaps and with them; the
# gapless score that earns a gapped alignment; and the score that ends the search for a better one.
_GAPLESS_DROP, _GAPPED_DROP, _PROMISING, _SETTLED = 20, 55, 44, 150

# A cell packs its path's score, matches and length into one integer, which saves the traceback.
_SCORE_SHIFT, _MATCH_SHIFT = 40, 20
_UNIT = SCALE << _SCORE_SHIFT
_COSTS = GAP_OPEN * _UNIT, GAP_EXTEND * _UNIT - 1, _GAPPED_DROP * _UNIT
_DEAD = -(2**62)
_GROWTH = 4
_RESIDUES = np.arange(len(MATRIX)) % MASKED
_MATCHES = (_RESIDUES[:, None] == _RESIDUES) & (_RESIDUES < UNKNOWN)
_STEPS = (MATRIX.astype(np.int64) << _SCORE_SHIFT) + (_MATCHES.astype(np.int64) << _MATCH_SHIFT) + 1
_SEEDS_PER_TASK = 20_000


def extend_seeds(sequences: Encoded, seeds: np.ndarray, *, threads: int) -> pd.DataFrame:
    """Return each pair's best alignment: `query target score identity` and the aligned ranges."""
    seeds = _promising(sequences, seeds, threads)
    pairs = seeds[:, 0] * len(sequences.starts) + seeds[:, 1]
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    cuts = firsts[np.unique(firsts // _SEEDS_PER_TASK, return_index=True)[1]]
    arrays = sequences.codes, sequences.bias, sequences.starts, sequences.ends
    longest = sequences.lengths.max()
    aligned = map_threads(
        lambda part: _align(*arrays, _STEPS, _COSTS, _SETTLED * _UNIT, longest, part),
        np.split(seeds, cuts[1:]),
        threads,
    )
    packed, *ranges = np.concatenate(aligned)[firsts].T
    field = (1 << _MATCH_SHIFT) - 1
    columns = {
        "query": seeds[firsts, 0],
        "target": seeds[firsts, 1],
        "score": (packed >> _SCORE_SHIFT) / SCALE,
        "identity": 100 * ((packed >> _MATCH_SHIFT) & field) / np.maximum(packed & field, 1),
    }
    return pd.DataFrame(columns | dict(zip(RANGES, ranges, strict=True)))


def _promising(sequences: Encoded, seeds: np.ndarray, threads: int) -> np.ndarray:
    """Move seeds to the middle of their gapless alignments, and list each pair's best first."""
    arrays = sequences.codes, sequences.bias, MATRIX, _GAPLESS_DROP * SCALE
    found = map_threads(
        lambda part: _gapless(*arrays, part), np.array_split(seeds, threads), threads
    )
    score, shift = np.concatenate(found).T
    kept = score >= _PROMISING * SCALE
    seeds = seeds[kept] + shift[kept, None].astype(np.int64) * [0, 0, 1, 1]
    seeds = seeds[np.lexsort((seeds[:, 3], seeds[:, 2], -score[kept], seeds[:, 1], seeds[:, 0]))]
    return seeds[np.diff(seeds, axis=0, prepend=-1).any(axis=1)]


@numba.njit(cache=True, nogil=True)
def _gapless(
    codes: np.ndarray, bias: np.ndarray, matrix: np.ndarray, drop: int, seeds: np.ndarray
) -> np.ndarray:
    """Return each seed's best score without gaps, and the way to the middle of that alignment."""
    found = np.zeros((len(seeds), 2), np.int32)
    for row in range(len(seeds)):
        for step in (-1, 1):
            p, q = seeds[row, 2] - (step < 0), seeds[row, 3] - (step < 0)
            score = best = reach = way = 0
            while score > best - drop:
                i, j = u64(p + way), u64(q + way)
                score += matrix[codes[i], codes[j]] + bias[i] + bias[j]
                way += step
                reach = way if score > best else reach
                best = max(best, score)
            found[row, 0] += best
            found[row, 1] += reach
        found[row, 1] //= 2
    return found


@numba.njit(cache=True, nogil=True)
def _align(
    codes: np.ndarray,
    bias: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    steps: np.ndarray,
    costs: tuple[int, int, int],
    settled: int,
    longest: int,
    seeds: np.ndarray,
) -> np.ndarray:
    """The row of a pair's first seed gets its best alignment, packed, and the two ranges."""
    cells, gapped = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    best, lead = np.zeros((len(seeds), 5), np.int64), 0
    for row in range(len(seeds)):
        first, second, p, q = seeds[row]
        if first != seeds[lead, 0] or second != seeds[lead, 1]:
            lead = row
        if best[lead, 0] >= settled:
            continue
        room = p - starts[first], q - starts[second]
        before, up, left = _grow(codes, bias, steps, costs, p - 1, q - 1, -1, room, cells, gapped)
        rest = ends[first] - p, ends[second] - q
        after, down, right = _grow(codes, bias, steps, costs, p, q, 1, rest, cells, gapped)
        if before + after > best[lead, 0]:
            best[lead, 0] = before + after
            best[lead, 1], best[lead, 2] = room[0] - up + 1, room[0] + down
            best[lead, 3], best[lead, 4] = room[1] - left + 1, room[1] + right
    return best


@numba.njit(inline="always")
def _grow(
    codes: np.ndarray,
    bias: np.ndarray,
    steps: np.ndarray,
    costs: tuple[int, int, int],
    p: int,
    q: int,
    direction: int,
    room: tuple[int, int],
    cells: np.ndarray,
    gapped: np.ndarray,
) -> tuple[int, int, int]:
    """Return the best alignment that starts at p and q, and its residues of either sequence.

    Columns `low` to `high` are still alive.
    """
    opening, extending, drop = costs
    height, width = room
    best = best_row = best_column = low = 0
    high = min(width, (drop - opening) // extending)
    for column in range(high + 1):
        cells[column], gapped[column] = -opening - column * extending, _DEAD
    cells[0] = 0
    for row in range(height):
        grown = min(high + _GROWTH, width)
        for column in range(high + 1, grown + 1):
            cells[column] = gapped[column] = _DEAD
        high = grown
        i = p + direction * row
        scores, own_bias = steps[codes[i]], np.int64(bias[i])
        diagonal = sideways = top = _DEAD
        for column in range(u64(low), u64(high + 1)):
            j = u64(q + direction * (np.int64(column) - 1))
            step = scores[codes[j]] + ((own_bias + bias[j]) << _SCORE_SHIFT)
            down = gapped[column] = max(gapped[column], cells[column] - opening) - extending
            cell = max(diagonal + step, down)
            diagonal = cells[column]
            cells[column] = max(cell, sideways)
            sideways = max(sideways, cell - opening) - extending
            top = max(top, cell)
        if top < best - drop:
            break
        if top > best:
            best, best_row, best_column = top, row + 1, low
            while cells[best_column] != best:
                best_column += 1
        while cells[low] < best - drop:
            low += 1
        while cells[high] < best - drop:
            high -= 1
    return best, best_row, best_column
