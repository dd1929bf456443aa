"""What a blank sheet is: hexes, maps, designs and the printed code."""
