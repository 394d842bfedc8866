"""Alignments, grown from seeds until their score drops (Altschul et al. 1997)."""

# Type checking covers neither numba's intrinsics nor its mixing of integer types.
# mypy: allow-untyped-defs, disable-error-code="call-arg,var-annotated,assignment"

import numba
import numpy as np
import pandas as pd
from llvmlite import ir
from numba import uint64 as u64
from numba.core.cgutils import get_or_insert_function

from nonet.parallel import map_threads
from nonet.proteins.search.encoding import MASKED, MATRIX, SCALE, UNKNOWN, Encoded
from nonet.proteins.search.hits import RANGES
from nonet.proteins.search.scoring import GAP_EXTEND, GAP_OPEN

# In BLOSUM62 units: how far a score may fall below its best, and the score that ends the search
# for a better alignment of the same pair.
_DROP, _SETTLED = 55, 110
# Each row has this many cells around the best of the row before, so a gap can be half as long.
_BAND = 64

# A cell packs its path's score, matches and length into one integer, which saves the traceback.
_SCORE_SHIFT, _MATCH_SHIFT = 40, 20
_UNIT = SCALE << _SCORE_SHIFT
_COSTS = GAP_OPEN * _UNIT, GAP_EXTEND * _UNIT - 1, _DROP * _UNIT
_DEAD = -(2**62)
_RESIDUES = np.arange(len(MATRIX)) % MASKED
# Twice the score of two residues, and 1 more if they are the same.
_STEPS = (2 * MATRIX + ((_RESIDUES[:, None] == _RESIDUES) & (_RESIDUES < UNKNOWN))).astype(np.int16)
_BEYOND = -2000
_SEEDS_PER_TASK = 20_000


def extend_seeds(sequences: Encoded, seeds: np.ndarray, *, threads: int) -> pd.DataFrame:
    """Return each pair's best alignment: `query target score identity` and the aligned ranges."""
    pairs = seeds[:, 0] * len(sequences.starts) + seeds[:, 1]
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    cuts = firsts[np.unique(firsts // _SEEDS_PER_TASK, return_index=True)[1]]
    arrays = sequences.codes, sequences.bias, sequences.starts, sequences.ends
    aligned = map_threads(
        lambda part: _align(*arrays, _STEPS, _COSTS, _SETTLED * _UNIT, part),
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


@numba.njit(cache=True, nogil=True)
def _align(
    codes: np.ndarray,
    bias: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    steps: np.ndarray,
    costs: tuple[int, int, int],
    settled: int,
    seeds: np.ndarray,
) -> np.ndarray:
    """The row of a pair's first seed gets its best alignment, packed, and the two ranges."""
    best, lead = np.zeros((len(seeds), 5), np.int64), 0
    for row in range(len(seeds)):
        first, second, p, q = seeds[row]
        start, end = starts[first], ends[first]
        if row == 0 or first != seeds[row - 1, 0]:
            # Backwards and forwards: how each residue scores against each position of the first.
            profiles = np.full((2, len(steps), end - start + 3 * _BAND), _BEYOND, np.int16)
            letters, own = codes[start:end], 2 * bias[start:end].astype(np.int16)
            for code in range(len(steps)):
                ahead, behind = profiles[1, code, _BAND + 1 :], profiles[0, code, _BAND + 1 :]
                # Rows of padding never occur.
                for column in range(u64(len(letters) * (steps[code, 0] > _BEYOND))):
                    ahead[column] = steps[code, letters[column]] + own[column]
                    behind[u64(len(letters) - 1) - column] = ahead[column]
            cells = np.empty((2, profiles.shape[2]), np.int64)
        if first != seeds[lead, 0] or second != seeds[lead, 1]:
            lead = row
        if best[lead, 0] >= settled:
            continue
        total, found = 0, np.empty(4, np.int64)
        for forwards in range(2):
            way = 2 * forwards - 1
            origin, height = (
                (p - start, ends[second] - q) if forwards else (end - p, q - starts[second])
            )
            score, columns, rows = _grow(
                profiles[forwards],
                _BAND + origin,
                codes,
                bias,
                q + forwards - 1,
                way,
                height,
                costs,
                cells,
            )
            total += score
            found[forwards] = p - start + 1 - forwards + way * columns
            found[2 + forwards] = q - starts[second] + 1 - forwards + way * rows
        if total > best[lead, 0]:
            best[lead, 0] = total
            for place in range(4):
                best[lead, 1 + place] = found[place]
    return best


@numba.njit(inline="always")
def _grow(
    profile: np.ndarray,
    origin: int,
    codes: np.ndarray,
    bias: np.ndarray,
    q: int,
    way: int,
    height: int,
    costs: tuple[int, int, int],
    table: np.ndarray,
) -> tuple[int, int, int]:
    """Return the best alignment from column `origin` and position q on, and its two lengths."""
    opening, extending, drop = costs
    cells, gapped, middle = table[0], table[1], _BAND // 2
    low = origin - middle
    for column in range(low - 1, low + _BAND + 2):
        cells[column] = -opening - (column - origin) * extending if column > origin else _DEAD
        gapped[column] = _DEAD
    cells[origin] = 0
    best = best_columns = best_rows = 0
    for row in range(height):
        position = u64(q + way * row)
        own = (np.int64(bias[position]) << _SCORE_SHIFT) + 1
        top, place = _next_row(
            cells, gapped, profile[codes[position]], low, own, opening, extending
        )
        if top > best:
            best, best_columns, best_rows = top, low + place - origin, row + 1
        elif top < best - drop:
            break
        cells[u64(low - 1)] = _DEAD
        for beyond in range(u64(low + _BAND), u64(low + _BAND + 2)):
            cells[beyond] = gapped[beyond] = _DEAD
        low = min(low + 1 + (place > middle) - (place < middle), len(cells) - _BAND - 2)
    return best, best_columns, best_rows


@numba.extending.intrinsic
def _next_row(_typing, cells, gapped, steps, low, own, opening, extending):
    """Advance the band from `low` by one row, and return its best cell and that cell's place.

    This is Gotoh's recurrence on whole vectors, which LLVM fits to any processor. numba cannot
    vectorise it, because a gap along the row makes each cell depend on the one before.
    """

    def build(context, code, signature, values):
        word = ir.IntType(64)
        band, lanes = ir.VectorType(word, _BAND), ir.VectorType(ir.IntType(32), _BAND)

        def at(array, offset=0, kind=band):
            data = context.make_array(signature.args[array])(context, code, values[array]).data
            return code.bitcast(
                code.gep(data, [code.add(values[3], word(offset))]), kind.as_pointer()
            )

        def everywhere(value):
            return code.shuffle_vector(
                code.insert_element(band(0), value, word(0)), band(0), lanes(0)
            )

        def call(name, result, *operands):
            kind = ir.FunctionType(result, [operand.type for operand in operands])
            return code.call(get_or_insert_function(code.module, kind, f"llvm.{name}"), operands)

        def larger(first, second):
            return code.select(code.icmp_signed(">", first, second), first, second)

        own, opening, extending = map(everywhere, values[4:])
        steps = code.sext(
            code.load(at(2, kind=ir.VectorType(ir.IntType(16), _BAND)), align=2), band
        )
        score = code.shl(code.ashr(steps, band(1)), band(_SCORE_SHIFT))
        gain = code.add(
            code.add(score, own), code.shl(code.and_(steps, band(1)), band(_MATCH_SHIFT))
        )
        diagonal, above, down = (code.load(place, align=8) for place in (at(0, -1), at(0), at(1)))
        down = code.sub(larger(down, code.sub(above, opening)), extending)
        row = larger(code.add(diagonal, gain), down)
        # With the cost of extending added, the best gap along the row is a running maximum.
        ramp = code.mul(extending, band(list(range(_BAND))))
        running = code.add(row, ramp)
        for doubling in range(_BAND.bit_length() - 1):
            earlier = lanes([max(lane - 2**doubling, 0) for lane in range(_BAND)])
            running = larger(running, code.shuffle_vector(running, running, earlier))
        code.store(larger(row, code.sub(running, code.add(ramp, opening))), at(0), align=8)
        code.store(down, at(1), align=8)
        top = call(f"vector.reduce.smax.v{_BAND}i64", word, row)
        is_top = code.bitcast(code.icmp_signed("==", row, everywhere(top)), word)
        place = code.cttz(is_top, ir.IntType(1)(0))
        return context.make_tuple(code, signature.return_type, [top, place])

    numbers = [numba.int64] * 4
    return numba.types.UniTuple(numba.int64, 2)(cells, gapped, steps, *numbers), build
