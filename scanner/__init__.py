"""From bytes or pixels to sheets with their doubts.

A photo travels one way: `pictures` decodes it, `locate` finds each design and its warp, and `read` gives the
marks. `scan` takes a decoded picture through the last two.
"""
