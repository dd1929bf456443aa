"""What every step shares: the canvas, the warp, the expected print and the reading."""
