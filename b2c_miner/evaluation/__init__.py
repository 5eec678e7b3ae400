"""Measuring extraction against pages that the user has labelled."""

from b2c_miner.evaluation.labels import LabelledPage, read_labels
from b2c_miner.evaluation.scores import Mistake, Score, score_page

__all__ = ["LabelledPage", "Mistake", "Score", "read_labels", "score_page"]
