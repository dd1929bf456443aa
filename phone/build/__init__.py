"""Builds the site. None of this runs on the phone."""
