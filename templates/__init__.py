"""What a blank sheet is: hexes, maps, the page layout and the printed code."""
