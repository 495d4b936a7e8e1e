"""A user's table: how training sets are taken from its rows, and what can be measured without a truth."""
