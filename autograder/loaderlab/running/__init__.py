"""Cells in, results out: the warm process, confinement and limits. All of it is plain data.

In the grader, `runner` drives a `session`, which `launch` starts and `watch` measures.
In the other processes, `warm` forks a `child`, which `confine` shuts in before its `shell` runs.
"""
