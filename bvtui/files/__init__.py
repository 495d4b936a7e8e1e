"""Experiment files and presets: reading, migrating and writing them."""
