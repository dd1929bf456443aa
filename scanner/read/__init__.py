"""From a rectified sheet to its marks and doubts, whatever its design."""
