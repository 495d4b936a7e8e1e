"""The forms in which worlds and tables alike give their numbers and pictures."""
