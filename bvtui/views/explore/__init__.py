"""View 1: the fits, where their error comes from, and the formula against measurement."""
