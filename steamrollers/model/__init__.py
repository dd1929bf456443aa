"""Results, games and standings, as plain values."""
