"""Results in words and tables. Text comes as spans with roles, which a theme may colour."""
