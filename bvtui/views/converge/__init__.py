"""View 4: the running averages, and the gap between them, against the number of datasets."""
