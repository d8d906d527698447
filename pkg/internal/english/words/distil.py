"""Write vectors.bin: a vector of signed bytes for each word of dictionary.txt, in its order.

Each is the word's embedding by all-MiniLM-L6-v2 (Apache-2.0), cut to its principal components and scaled to length 127.
Needs numpy, onnxruntime, tokenizers and huggingface_hub.
"""

from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 96  # as in vector.go
BATCH = 128
PAD = 0


def embed(words: list[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = []
    for start in range(0, len(words), BATCH):
        encoded = [[i for i in tokenizer.encode(word).ids if i != PAD] for word in words[start : start + BATCH]]
        width = max(map(len, encoded))
        ids = np.array([row + [PAD] * (width - len(row)) for row in encoded])
        mask = (ids != PAD).astype(np.int64)
        tokens = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
        vectors.append((tokens * mask[:, :, None]).sum(axis=1) / mask.sum(axis=1, keepdims=True))
    return np.concatenate(vectors)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    here = Path(__file__).parent
    vectors = unit(embed((here / "dictionary.txt").read_text().split()))
    vectors -= vectors.mean(axis=0)
    components = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSIONS]
    (here / "vectors.bin").write_bytes(np.rint(127 * unit(vectors @ components)).astype(np.int8).tobytes())


if __name__ == "__main__":
    main()
