"""From a flattened sheet to its marks and doubts, whatever its design."""
