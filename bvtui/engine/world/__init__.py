"""A known world: how datasets are drawn around a true function, and what can be measured with that truth."""
