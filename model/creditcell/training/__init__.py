"""Fitting a model to a lender's history. Nothing here is imported in order to score."""
