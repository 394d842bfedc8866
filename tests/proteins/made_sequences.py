"""Random proteins and their relatives."""

from nonet.proteins.search.scoring import AMINO_ACIDS, BACKGROUND


def protein(rng, length):
    return "".join(rng.choice(list(AMINO_ACIDS), length, p=BACKGROUND / BACKGROUND.sum()))


def mutant(rng, sequence, share, gaps=0):
    others = protein(rng, len(sequence))
    letters = [
        new if rng.random() < share else old for old, new in zip(sequence, others, strict=True)
    ]
    for place in rng.integers(len(letters), size=gaps):
        letters[place] = protein(rng, rng.integers(5))
    return "".join(letters)
