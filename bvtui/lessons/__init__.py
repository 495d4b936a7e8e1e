"""Experiments and lessons as TOML files, and the ones that ship."""
