"""Build the notebooks, prove them, and make a course folder."""
