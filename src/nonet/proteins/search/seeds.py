"""Find places where two sequences may be related.

For each of several spaced patterns, positions are sorted by the word that the pattern picks out, in
an alphabet of similar residues. Positions with the same word are then compared by their
fingerprints: the 64 residues around each, as four machine words, which takes a few instructions.
Those that are alike are aligned without gaps.
"""

# Type checking covers neither numba's intrinsics nor its mixing of integer types.
# mypy: allow-untyped-defs, disable-error-code="call-arg,var-annotated,assignment"

import numba
import numpy as np
import pandas as pd
from numba import uint64 as u64

from nonet.bits import count_bits
from nonet.parallel import map_threads
from nonet.proteins.search.encoding import MATRIX, SCALE, SPACING, Encoded
from nonet.proteins.search.scoring import AMINO_ACIDS

_PATTERNS = (
    "11101011", "110110011", "1110010101", "11010000111",
    "110001100101", "1010100100011", "11001000101001", "1001001000100011",
    "101100111", "11001101001", "10101011001",
)  # fmt: skip
_WORD_GROUPS = ("ILMV", "FY", "W", "KR", "EQ", "DN", "ST", "A", "G", "P", "C", "H")
# Neighbours in this list differ in the lowest bit alone, and count as half a match.
_FINGERPRINT_GROUPS = (
    "IV", "LM", "FY", "W", "KR", "H", "EQ", "DN", "ST", "A", "G", "", "P", "", "C", "",
)  # fmt: skip
# In half residues of the fingerprint's 64. Unrelated windows have about 102.
_MOST_MISMATCHES, _WEAK_MISMATCHES = 92, 86
# A seed needs a gapless stretch of this score, in BLOSUM62 units, among this many residues.
_PROMISING, _WINDOW = 44, 64
_NO_GROUP = 255
_MEMO_BITS = 20


def _groups_by_code(groups: tuple[str, ...]) -> np.ndarray:
    table = np.full(len(MATRIX), _NO_GROUP, np.uint8)
    for number, group in enumerate(groups):
        table[[AMINO_ACIDS.index(letter) for letter in group]] = number
    return table


def find_seeds(sequences: Encoded, *, queries: int | None, threads: int) -> np.ndarray:
    """Return rows of two sequences, the earlier first, and a matching position in each.

    Rows are sorted by pair, and its best comes first. With `queries`, that many leading sequences
    are paired with the rest; else all with all.
    """
    codes, starts = sequences.codes, sequences.starts
    letters = _groups_by_code(_WORD_GROUPS)[codes]
    planes = _bit_planes(codes, starts, sequences.ends, _groups_by_code(_FINGERPRINT_GROUPS))
    # No run of SPACING positions holds two sequences.
    owners = np.searchsorted(sequences.ends, np.arange(0, len(codes), SPACING), side="right")
    first_target = len(codes) if queries is None else int(starts[queries])
    text = codes, planes, owners, SPACING, first_target, queries is None
    least = _PROMISING * SCALE

    def seeds_of(pattern: str) -> np.ndarray:
        offsets = tuple(offset for offset, used in enumerate(pattern) if used == "1")
        bounds, positions = _sort_by_word(letters, offsets, len(_WORD_GROUPS), first_target)
        found = _compare(bounds, positions, *text, MATRIX, _MOST_MISMATCHES, least)
        found, pairs = _by_pair(_promising(codes, sequences.bias, MATRIX, least, found))
        return found[np.diff(pairs, prepend=-1) != 0]

    seeds, pairs = _by_pair(np.concatenate(map_threads(seeds_of, _PATTERNS, threads)))
    pair_numbers = (np.diff(pairs, prepend=-1) != 0).cumsum()
    diagonals = pd.Index((pair_numbers << 32) + (seeds[:, 2] - seeds[:, 3]))
    return seeds[~diagonals.duplicated(), :4].astype(np.int64)


def _by_pair(seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort by pair, and then by falling score. Also return a number for each row's pair."""
    pairs = seeds[:, 0].astype(np.int64) << 24 | seeds[:, 1]
    order = np.argsort((pairs << 14) - seeds[:, 4], kind="stable")
    return seeds[order], pairs[order]


@numba.njit(cache=True, nogil=True)
def _bit_planes(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Bit i of `planes[w, b]` is bit b of the group at position 64 w + i - 32.

    Padding and masked residues get noise, which matches about as often as unrelated residues do.
    """
    planes = np.zeros((len(codes) // 64 + 2, 4), np.uint64)
    for sequence in range(len(starts)):
        start, end = starts[sequence], ends[sequence]
        noise = u64(end - start) << u64(8) | u64(codes[(start + end) // 2])
        for position in range(u64(start), u64(end + 64)):
            group = u64(groups[codes[position - u64(32)]])
            if group == _NO_GROUP:
                noise = noise * u64(6364136223846793005) + u64(1)
                group = noise >> u64(60)
            for bit in range(4):
                planes[position >> u64(6), bit] |= (group >> u64(bit) & u64(1)) << (
                    position & u64(63)
                )
    return planes


@numba.njit(cache=True, nogil=True)
def _sort_by_word(
    letters: np.ndarray, offsets: tuple[int, ...], alphabet: int, first_target: int
) -> tuple[np.ndarray, np.ndarray]:
    """Word w starts at `positions[bounds[w]:bounds[w + 1]]`, if some query has it."""
    no_word = np.uint32(alphabet ** len(offsets))
    words = np.empty(len(letters) - offsets[-1], np.uint32)
    for position in range(u64(len(words))):
        word, highest = np.uint32(0), np.uint8(0)
        for offset in offsets:
            letter = letters[position + u64(offset)]
            word, highest = np.uint32(word * alphabet + letter), max(highest, letter)
        words[position] = no_word if highest == _NO_GROUP else word
    # Bits rather than bytes, so that the table stays in the CPU's cache.
    in_queries = np.zeros(no_word // 8 + 1, np.uint8)
    for word in words[:first_target]:
        in_queries[word >> 3] |= (word != no_word) << (word & 7)
    kept, count = np.empty(len(words) + 1, np.uint32), 0
    for position, word in enumerate(words):
        kept[count] = position
        count += in_queries[word >> 3] >> (word & 7) & 1

    bounds = np.zeros(no_word + 2, np.uint32)
    for position in kept[:count]:
        bounds[words[position] + 2] += 1
    for word in range(1, len(bounds)):
        bounds[word] += bounds[word - 1]
    positions = np.empty(count, np.uint32)
    for position in kept[:count]:
        slot = words[position] + 1
        positions[bounds[slot]] = position
        bounds[slot] += 1
    return bounds[:-1], positions


@numba.njit(cache=True, nogil=True)
def _compare(
    bounds: np.ndarray,
    positions: np.ndarray,
    codes: np.ndarray,
    planes: np.ndarray,
    owners: np.ndarray,
    spacing: int,
    first_target: int,
    all_pairs: bool,
    matrix: np.ndarray,
    most: int,
    least: int,
) -> np.ndarray:
    """Return rows of two sequences, two positions whose surroundings match, and a spare column."""
    largest = 0
    for word in range(len(bounds) - 1):
        largest = max(largest, np.int64(bounds[word + 1] - bounds[word]))
    prints, owner = np.empty((largest, 4), np.uint64), np.empty(largest, np.uint64)
    places, alike = np.empty(largest, np.uint32), np.empty(largest + 1, np.uint64)
    scores = matrix.ravel()
    # Related sequences meet thousands of times. The memo holds recent pairs and their best meeting.
    memo = np.zeros(1 << _MEMO_BITS, np.uint64)
    found = [np.int32(0) for _ in range(0)]
    for word in range(u64(len(bounds) - 1)):
        if bounds[word + u64(1)] - bounds[word] < 2:
            continue
        size = queries = u64(0)
        for member in range(bounds[word], bounds[word + u64(1)]):
            position = places[size] = positions[member]
            row, shift = u64(position >> 6), u64(position & 63)
            for bit in range(4):
                high = planes[row + u64(1), bit] << u64(1) << (u64(63) - shift)
                prints[size, bit] = planes[row, bit] >> shift | high
            owner[size] = owners[position // np.uint32(spacing)]
            # A word counts once in a sequence, or two repeats would meet copy by copy.
            is_first = u64(size == 0 or owner[size] != owner[size - u64(1)])
            queries += is_first * u64(position < first_target)
            size += is_first
        for i in range(queries):
            a0, a1, a2, a3 = prints[i, 0], prints[i, 1], prints[i, 2], prints[i, 3]
            passed = u64(0)
            for j in range(i + u64(1) if all_pairs else queries, size):  # Has no branch.
                unlike = (a1 ^ prints[j, 1]) | (a2 ^ prints[j, 2]) | (a3 ^ prints[j, 3])
                mismatches = count_bits(unlike) + count_bits(unlike | (a0 ^ prints[j, 0]))
                alike[passed] = j << u64(8) | u64(mismatches)
                passed += u64(mismatches <= most)
            for number in range(passed):
                j, distance = alike[number] >> u64(8), alike[number] & u64(255)
                pair = owner[i] << u64(28) | owner[j]
                slot = pair * u64(0x9E3779B97F4A7C15) >> u64(64 - _MEMO_BITS)
                # A weak meeting is nearly always chance, and is scored sooner than looked up.
                weak = distance > _WEAK_MISMATCHES
                if not weak and _has_better(memo[slot], pair, distance):
                    continue
                p, q = places[i], places[j]
                stretch = best = 0
                for offset in range(-_WINDOW // 2, _WINDOW // 2):
                    step = scores[
                        u64(codes[u64(p + offset)] * len(matrix) + codes[u64(q + offset)])
                    ]
                    stretch = max(stretch + step, 0)
                    best = max(best, stretch)
                if best >= least and not _has_better(memo[slot], pair, distance):
                    memo[slot] = pair << u64(8) | distance
                    for value in (owner[i], owner[j], u64(p), u64(q), u64(0)):
                        found.append(np.int32(value))
    return np.array(found).reshape(-1, 5)


@numba.njit(inline="always")
def _has_better(entry: np.uint64, pair: np.uint64, mismatches: np.uint64) -> np.bool_:
    return entry >> u64(8) == pair and entry & u64(255) <= mismatches


@numba.njit(cache=True, nogil=True)
def _promising(
    codes: np.ndarray, bias: np.ndarray, matrix: np.ndarray, least: int, seeds: np.ndarray
) -> np.ndarray:
    """Keep seeds whose best stretch has `least` with the bias. Each gets its middle and score."""
    kept, steps = 0, (matrix.astype(np.int64) << 16) + (1 << 8)
    for row in range(len(seeds)):
        p, q = seeds[row, 2] - _WINDOW // 2, seeds[row, 3] - _WINDOW // 2
        # One integer holds a stretch's score, length and end, so that the loop has no branch.
        stretch = best = 0
        for offset in range(_WINDOW):
            i, j = u64(p + offset), u64(q + offset)
            step = steps[codes[i], codes[j]] + (bias[i] + bias[j] << 16)
            stretch = max(stretch + step, 0)
            best = max(best, stretch + offset)
        if best >> 16 >= least:
            middle = (best & 255) - (best >> 8 & 255) // 2
            seeds[kept, 0], seeds[kept, 1] = seeds[row, 0], seeds[row, 1]
            seeds[kept, 2], seeds[kept, 3], seeds[kept, 4] = p + middle, q + middle, best >> 16
            kept += 1
    return seeds[:kept].copy()
