"""What the explorer is showing and computing, with no Textual in it."""
