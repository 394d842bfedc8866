"""Sequences laid end to end for the kernels, with guards against hits that are no homology.

Each residue pays for what it would gain by chance in a stretch of unusual composition. Tandem
repeats with a short period, such as poly-Q and collagen, arise again and again, and are masked.
Those with a long period, such as zinc fingers, are real families, but gather chance matches copy
after copy. Their residues pay a toll, which only related repeats can afford.
"""

from collections.abc import Sequence

import numba
import numpy as np

from nonet.errors import InputError
from nonet.parallel import map_threads
from nonet.proteins.search.scoring import AMINO_ACIDS, BACKGROUND, BLOSUM62

# A masked residue's code is MASKED more than its own.
UNKNOWN, PADDING, MASKED = 20, 21, 32
# Padding between sequences, so that a window around a residue never holds another sequence.
SPACING = 64
# Scores are integers in quarters of a BLOSUM62 unit, which leaves room for the composition bias.
SCALE = 4
# Titin has 36,000 residues. The kernels pack lengths and positions into fixed numbers of bits.
MAX_LENGTH, MAX_RESIDUES = 100_000, 2**27

# No alignment can afford to cross the padding.
_PLAIN = np.pad(SCALE * BLOSUM62, (0, MASKED - PADDING), constant_values=-1000)
# A masked residue can lose but not gain, so true alignments cross repeats and none rests on them.
_GENTLE = np.minimum(_PLAIN, 0)
MATRIX = np.block([[_PLAIN, _GENTLE], [_GENTLE, _GENTLE]])

_CODES = np.full(256, UNKNOWN, np.uint8)
_CODES[list(f"{AMINO_ACIDS}X\0".encode())] = np.arange(PADDING + 1)

_BIAS_WINDOW = 20
_USUAL_SCORES = _PLAIN[:, :UNKNOWN] @ BACKGROUND

# The hidden Markov model of repeats (Frith 2011): one state for each period, and one for no repeat.
_REPEAT_STARTS, _REPEAT_ENDS, _REPEAT_CERTAINTY = 0.005, 0.05, 0.9
# The chance of entering a repeat of each period up to 64, or up to 24; the longest comes first.
_LONG_ENTRIES = (_REPEAT_STARTS * 0.1 * 0.9 ** np.arange(63, -1, -1)).astype(np.float32)
_SHORT_ENTRIES = _LONG_ENTRIES[-24:]
_TOLL = 0.5 * SCALE
_ODDS = np.exp(0.324 * _PLAIN / SCALE).astype(np.float32)


class Encoded:
    """Sequence `i` is `codes[starts[i]:ends[i]]`.

    Aligning positions p and q scores `MATRIX[codes[p], codes[q]] + bias[p] + bias[q]`.
    """

    def __init__(self, sequences: Sequence[str]) -> None:
        self.lengths = np.array([len(sequence) for sequence in sequences], np.int64)
        longest, residues = self.lengths.max(initial=0), self.lengths.sum()
        if longest > MAX_LENGTH or residues > MAX_RESIDUES:
            raise InputError(
                f"The sequence search takes up to {MAX_LENGTH:,} residues a sequence and "
                f"{MAX_RESIDUES:,} in all, not {longest:,} and {residues:,}."
            )
        text = ("\0" * SPACING).join(["", *sequences, ""]).encode("ascii", "replace").upper()
        self.codes = np.frombuffer(text.translate(_CODES.tobytes()), np.uint8).copy()
        self.bias = np.zeros(len(self.codes), np.int8)
        self.ends = np.cumsum(self.lengths + SPACING)
        self.starts = self.ends - self.lengths

    def guard(self, which: np.ndarray, threads: int) -> None:
        """Mask the sequences `which` and set their bias. It is costly, so not done for all."""

        def guard_all(spans: np.ndarray) -> None:
            for start, end in spans.tolist():
                codes = self.codes[start:end]
                masked = _in_repeat(codes, _ODDS, _SHORT_ENTRIES) > _REPEAT_CERTAINTY
                # Each of two aligned residues pays half.
                bias = -_chance_gain(codes, _PLAIN, _USUAL_SCORES) / 2
                bias -= _TOLL * _in_repeat(codes, _ODDS, _LONG_ENTRIES)
                self.bias[start:end] = np.where(masked, 0, np.rint(bias))
                codes[masked] += MASKED

        spans = np.column_stack([self.starts, self.ends])[which]
        map_threads(guard_all, np.array_split(spans, threads), threads)

    def self_scores(self, count: int) -> np.ndarray:
        """The score of each of the first `count` sequences against itself, in BLOSUM62 units."""
        span = slice(self.ends[:count].max(initial=0) + 1)
        gain = np.maximum(MATRIX.diagonal()[self.codes[span]] + 2 * self.bias[span], 0)
        return np.add.reduceat(gain, self.starts[:count]) / SCALE


@numba.njit(cache=True, nogil=True)
def _chance_gain(sequence: np.ndarray, matrix: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """How much better each residue scores against those around it than against a usual one."""
    gain = np.empty(len(sequence), np.float32)
    for position, code in enumerate(sequence):
        around = sequence[max(0, position - _BIAS_WINDOW) : position + _BIAS_WINDOW + 1]
        total = -matrix[code, code]
        for other in around:
            total += matrix[code, other]
        gain[position] = (total - usual[code] * (len(around) - 1)) / (2 * _BIAS_WINDOW)
    return gain


@numba.njit(cache=True, nogil=True, fastmath=True)
def _in_repeat(sequence: np.ndarray, odds: np.ndarray, enter: np.ndarray) -> np.ndarray:
    """The probability that each residue lies in a repeat, by the forward-backward algorithm."""
    periods, length = len(enter), len(sequence)
    # Laid out so that the odds of a residue against the preceding ones are contiguous.
    against = np.zeros((PADDING + 1, periods + length), np.float32)
    for code in range(PADDING):
        for position in range(length):
            against[code, periods + position] = odds[code, sequence[position]]
    leave, stay = np.float32(_REPEAT_ENDS), np.float32(1 - _REPEAT_ENDS)
    stay_plain = np.float32(1 - _REPEAT_STARTS)

    # Both passes are rescaled at each step so that the state without a repeat has the value 1.
    states, inside = np.zeros(periods, np.float32), np.float32(0)
    scales, repeat = np.empty(length, np.float32), np.empty(length, np.float32)
    for position in range(length):
        emitted = against[sequence[position], position : position + periods]
        scale = scales[position] = np.float32(1) / (stay_plain + leave * inside)
        inside = np.float32(0)
        for j in range(periods):
            states[j] = (stay * states[j] + enter[j]) * emitted[j] * scale
            inside += states[j]
    total = stay_plain + leave * inside
    outside = stay_plain / total
    states.fill(leave / total)
    for position in range(length - 1, -1, -1):
        repeat[position] = 1 - outside
        emitted = against[sequence[position], position : position + periods]
        scale, entering = scales[position], np.float32(0)
        for j in range(periods):
            onward = states[j] * emitted[j]
            entering += enter[j] * onward
            states[j] = (stay * onward + leave * outside) * scale
        outside = (stay_plain * outside + entering) * scale
    return repeat
