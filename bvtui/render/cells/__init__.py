"""Charts and tables as the character cells of a terminal."""
