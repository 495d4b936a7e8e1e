"""View 6: choosing a row by cross-validation, as one has to without the truth."""
