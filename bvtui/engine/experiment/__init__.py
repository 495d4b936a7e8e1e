"""The frozen description of what to run, and how options change it."""
