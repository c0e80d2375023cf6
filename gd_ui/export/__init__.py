"""What a student takes away: the table of steps, a script, and an animation."""
