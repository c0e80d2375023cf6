"""Words and numbers as a reader sees them: translations, numerals and verdicts."""
