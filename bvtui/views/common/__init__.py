"""What several views share: the forms of a chart and a table, the scene, and numbers as words."""
