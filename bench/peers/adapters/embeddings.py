"""Somni's default embedding model, run as Somni runs it, behind LangChain's interface."""

import os
from pathlib import Path

import numpy as np
import onnxruntime
from langchain_core.embeddings import Embeddings
from tokenizers import Tokenizer

DIMENSIONS = 384
MAX_TOKENS = 256


class OnnxEmbeddings(Embeddings):
    def __init__(self) -> None:
        folder = Path(os.environ["MODEL_FOLDER"])
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(folder / "onnx/model_quantized.onnx", options)

    def embed_query(self, text: str) -> list[float]:
        ids = np.array([self.tokenizer.encode(text).ids], dtype=np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self.session.run(None, feeds)[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]
