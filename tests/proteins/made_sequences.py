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


def random_language_model(folder, seed=0):
    """Save a tiny ESM-2 with random weights, and return its folder."""
    import torch
    from transformers import EsmConfig, EsmForMaskedLM, EsmTokenizer

    tokens = ["<cls>", "<pad>", "<eos>", "<unk>", *AMINO_ACIDS, "X", "<mask>"]
    (folder / "vocab.txt").write_text("\n".join(tokens))
    EsmTokenizer(folder / "vocab.txt").save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1}
    config = EsmConfig(
        vocab_size=len(tokens),
        pad_token_id=1,
        num_attention_heads=2,
        position_embedding_type="rotary",
        initializer_range=0.2,
        **sizes,
    )
    torch.manual_seed(seed)
    EsmForMaskedLM(config).save_pretrained(folder)
    return folder
