"""The decomposition as N → ∞, for the models that have one."""
