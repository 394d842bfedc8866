"""Run a protein language model: ESM-2, or another masked model with one token a residue."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer
from transformers.utils import logging

from nonet.device import choose_device
from nonet.proteins.search.scoring import AMINO_ACIDS

# On a CPU one window at a time is fastest, because it needs no padding.
_BATCH_RESIDUES = {"cpu": 0, "cuda": 32_768}


class Encoder:
    def __init__(self, folder: Path, window: int, threads: int) -> None:
        self.window = window
        torch.set_num_threads(threads)
        logging.disable_progress_bar()
        self.device = choose_device()
        self.batch_residues = _BATCH_RESIDUES[self.device.type]
        tokenizer = AutoTokenizer.from_pretrained(folder)
        self.tokens = np.full(256, tokenizer.convert_tokens_to_ids("X"))
        self.amino_acids = tokenizer.convert_tokens_to_ids(list(AMINO_ACIDS))
        self.tokens[list(AMINO_ACIDS.encode())] = self.amino_acids
        self.start, self.end = tokenizer.cls_token_id, tokenizer.eos_token_id
        self.padding = tokenizer.pad_token_id
        model = AutoModelForMaskedLM.from_pretrained(folder, dtype=_precision(self.device))
        self.model = model.to(self.device).eval()

    def vectors(self, sequences: Sequence[str]) -> np.ndarray:
        """Return the mean, maximum and spread of each sequence's residue states, side by side."""
        shape = len(sequences), self.model.config.hidden_size
        total, squares, highest = np.zeros(shape), np.zeros(shape), np.full(shape, -np.inf)
        for sequence, _, window in self._states(sequences):
            states = window.float()
            sums = (
                torch.stack([states.sum(0), states.square().sum(0), states.amax(0)]).cpu().numpy()
            )
            total[sequence] += sums[0]
            squares[sequence] += sums[1]
            highest[sequence] = np.maximum(highest[sequence], sums[2])
        lengths = np.array([len(text) for text in sequences])[:, None]
        mean = total / lengths
        spread = np.sqrt(np.maximum(squares / lengths - mean**2, 0))
        return np.hstack([mean, highest, spread]).astype(np.float16)

    @torch.inference_mode()
    def expected(self, sequence: str) -> np.ndarray:
        """Return the model's probability of each of `AMINO_ACIDS` at each position."""
        chances = np.empty((len(sequence), len(AMINO_ACIDS)), np.float32)
        for _, start, states in self._states([sequence]):
            logits = self.model.lm_head(states)[:, self.amino_acids].float()
            chances[start : start + len(states)] = logits.softmax(1).cpu().numpy()
        return chances

    @torch.inference_mode()
    def _states(self, sequences: Sequence[str]) -> Iterator[tuple[int, int, torch.Tensor]]:
        """Yield each window's sequence, its start, and the last layer's states of its residues."""
        windows = []
        for number, text in enumerate(sequences):
            tokens = self.tokens[np.frombuffer(text.encode("ascii", "replace").upper(), np.uint8)]
            for part in np.array_split(np.arange(len(text)), -(-len(text) // self.window)):
                windows.append((number, part[0], [self.start, *tokens[part], self.end]))
        windows.sort(key=lambda window: len(window[2]))
        while windows:
            width = len(windows[-1][2])
            count = max(self.batch_residues // width, 1)
            batch = [windows.pop() for _ in range(min(count, len(windows)))]
            rows = [row + [self.padding] * (width - len(row)) for _, _, row in batch]
            ids = torch.tensor(rows, device=self.device)
            output = self.model.base_model(ids, attention_mask=ids != self.padding)
            for (number, start, row), states in zip(batch, output.last_hidden_state, strict=True):
                yield number, start, states[1 : len(row) - 1]


def _precision(device: torch.device) -> torch.dtype:
    """bfloat16 is twice as fast where the processor has it, and far slower where it has not."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32
