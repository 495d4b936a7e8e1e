"""Formula text in, a function of x out. Nothing that is typed is ever run as Python."""
