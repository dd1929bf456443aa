"""The commands: each parses, calls the API and shows the answer."""
