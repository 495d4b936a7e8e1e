"""View 5: what each textbook remedy is said to fix, and what it did."""
