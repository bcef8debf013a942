"""The frozen forms that give log-odds: additive terms, trees, a dense network, and a blend."""
