"""For numba kernels: the processor's instruction that counts a word's set bits."""

from typing import Any

from numba import int64
from numba.extending import intrinsic


def _count_bits(context: Any, word: Any) -> Any:
    return int64(word), lambda context, builder, signature, words: builder.ctpop(words[0])


count_bits: Any = intrinsic(_count_bits)
