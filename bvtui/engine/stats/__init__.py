"""Statistics that know nothing of models: running moments, tails and comparisons."""
