"""Files on disk: safe writes, and saved games."""
