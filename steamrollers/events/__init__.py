"""Getting a tournament ready: its roster, who sits where, and each player's sheets."""
