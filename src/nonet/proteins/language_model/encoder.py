"""Run a protein language model: ESM-2, or another of its architecture."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer
from transformers.utils import logging

from nonet.device import choose_device, explained_out_of_memory, torch_threads
from nonet.errors import InputError
from nonet.proteins.search.scoring import AMINO_ACIDS

# On a CPU one window at a time is fastest, because it needs no padding.
_BATCH_RESIDUES = {"cpu": 0, "cuda": 32_768}


class Encoder:
    def __init__(self, folder: Path, window: int, threads: int) -> None:
        self.window, self.threads = window, threads
        logging.disable_progress_bar()
        self.device = choose_device()
        self.batch_residues = _BATCH_RESIDUES[self.device.type]
        try:
            if (kind := AutoConfig.from_pretrained(folder).model_type) != "esm":
                raise ValueError(f"its architecture is `{kind}`")
            tokenizer = AutoTokenizer.from_pretrained(folder)
            model = AutoModelForMaskedLM.from_pretrained(folder, dtype=_precision(self.device))
        except Exception as error:  # Each kind of file has a reader with errors of its own.
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"{folder}: cannot be loaded as an ESM-2 model ({cause}).") from error
        with explained_out_of_memory():
            self.model = model.to(self.device).eval()
        self.tokens = np.full(256, tokenizer.convert_tokens_to_ids("X"))
        self.amino_acids = tokenizer.convert_tokens_to_ids(list(AMINO_ACIDS))
        self.tokens[list(AMINO_ACIDS.encode())] = self.amino_acids
        self.start, self.end = tokenizer.cls_token_id, tokenizer.eos_token_id
        self.padding = tokenizer.pad_token_id

    def vectors(self, sequences: Sequence[str]) -> np.ndarray:
        """Return the mean, maximum and spread of each sequence's residue states, side by side."""
        shape = len(sequences), self.model.config.hidden_size
        total, squares, highest = np.zeros(shape), np.zeros(shape), np.full(shape, -np.inf)
        for sequence, _, window in self._states(sequences):
            states = window.float()
            pooled = states.sum(0), states.square().sum(0), states.amax(0)
            sums = torch.stack(pooled).cpu().numpy()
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
                row = torch.from_numpy(np.concatenate([[self.start], tokens[part], [self.end]]))
                windows.append((number, part[0], row))
        windows.sort(key=lambda window: len(window[2]))
        while windows:
            count = max(self.batch_residues // len(windows[-1][2]), 1)
            batch = [windows.pop() for _ in range(min(count, len(windows)))]
            rows = [row for _, _, row in batch]
            with torch_threads(self.threads), explained_out_of_memory():
                ids = pad_sequence(rows, True, self.padding).to(self.device)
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
