"""Options, each declared once: the kinds of value that they take, and sweeps over them."""
