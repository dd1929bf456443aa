"""Results for people and programs: words, tables, JSON and pictures."""
