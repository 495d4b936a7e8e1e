"""Reading a user's table: a file, a DataFrame, arrays, or one that scikit-learn ships.

`reading` takes 20 ms to import, so it is imported only where there is a table to read.
"""
