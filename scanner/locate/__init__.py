"""From a picture to each sheet's design, and the warp that says where it lies."""
