"""The loop that draws batches and fits them, here, in threads or in other processes."""
