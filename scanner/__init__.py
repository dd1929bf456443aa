"""From bytes or pixels to sheets with their doubts.

`decode` makes pixels of a file, `locate` finds each sheet's design and warp, and `read` gives the marks.
`pipeline` runs the last two.
"""
