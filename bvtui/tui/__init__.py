"""The explorer: its state, its keys, and the screen that shows them."""
