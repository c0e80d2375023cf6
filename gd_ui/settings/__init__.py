"""What a link holds: each setting, how it is read, and what a change to one does to the rest."""
