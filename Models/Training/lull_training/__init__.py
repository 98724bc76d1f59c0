"""Trains, exports and scores Lull's models. Its commands are `train`, `mixtures` and `score`."""
