"""File types, limits and decoding. Nothing here loads a decoder until a picture needs it."""
