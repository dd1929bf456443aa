"""reportlab imports this name as it loads, and uses it only for pictures. Our pages are all drawn."""

Image = None
