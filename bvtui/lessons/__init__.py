"""Lessons: their steps, captions and handouts, and the tours that ship."""
