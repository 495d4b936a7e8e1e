"""The three questions that can be asked of an experiment: its decomposition, remedies and cross-validation."""
