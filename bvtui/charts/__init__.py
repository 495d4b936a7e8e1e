"""Results → chart descriptions → cells of text. Only `strokes` imports plotext."""
