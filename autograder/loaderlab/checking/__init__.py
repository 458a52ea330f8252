"""What a check is: an exercise, its probes, and the verdict that a learner reads."""
