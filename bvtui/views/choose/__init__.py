"""View 6: choosing a candidate by cross-validation, as one has to without the truth."""
