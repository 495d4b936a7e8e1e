"""View 3: training error against test error, and the sweep's ends and best candidate on the same three datasets."""
