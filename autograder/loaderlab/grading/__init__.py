"""Grade any Python nbgrader assignment: intake, rebuild, run, record, feedback.

`grade` joins the steps. Nothing here knows this course's exercises.
"""
