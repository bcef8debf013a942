"""Judging a model: its ranking, calibration, stability, cut-offs and fairness."""
