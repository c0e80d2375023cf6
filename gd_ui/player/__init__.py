"""The player. Python runs every stop of every slider; the browser only picks a run and a step, and draws."""
