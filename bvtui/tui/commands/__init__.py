"""What keys, clicks and the palette do."""
