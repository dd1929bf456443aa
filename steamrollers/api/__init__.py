"""What the package exports: score, print, learn and playtest."""
