"""Undo what a scan app does to a QR code: it keeps only the rim of a black area, so each finder gets a hole."""

import cv2

from steamrollers.scanner.canvas import Array

_NEXT, _PREVIOUS, _CHILD, _PARENT = range(4)  # in OpenCV's tree of contours
CORE_SHARES = 0.25, 0.48  # of the white square round it; as printed, it is 9/25


def with_solid_finders(grey: Array) -> Array | None:
    """None if no finder is hollow."""
    dark = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    contours, tree = cv2.findContours(dark, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    cores = []
    for contour, links in zip(contours, tree[0] if contours else (), strict=True):
        is_alone_in_a_hole = links[_PARENT] >= 0 and links[_NEXT] < 0 and links[_PREVIOUS] < 0
        if is_alone_in_a_hole and links[_CHILD] >= 0:
            share = cv2.contourArea(contour) / max(cv2.contourArea(contours[links[_PARENT]]), 1)
            if CORE_SHARES[0] < share < CORE_SHARES[1]:
                cores.append(contour)
    return cv2.fillPoly(grey.copy(), cores, 0) if cores else None
