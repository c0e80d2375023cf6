"""What a lesson draws: scenes, their panels and marks, and the figures that lessons share."""
