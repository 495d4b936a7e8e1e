"""View 3: training error against test error, and the sweep's ends and best row on the same three datasets."""
