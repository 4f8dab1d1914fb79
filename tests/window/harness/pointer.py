"""Reads the mouse pointer's picture from the X server. It is not part of the frame buffer."""

import ctypes
from contextlib import contextmanager
from ctypes import POINTER, byref, c_int, c_short, c_ulong, c_ushort, c_void_p


class _CursorImage(ctypes.Structure):
    _fields_ = (
        ("position", c_short * 2),
        ("size", c_ushort * 2),
        ("hot_spot", c_ushort * 2),
        ("serial", c_ulong),
        ("pixels", POINTER(c_ulong)),
    )


_X11, _FIXES = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXfixes.so.3")
_X11.XOpenDisplay.restype, _FIXES.XFixesGetCursorImage.restype = c_void_p, POINTER(_CursorImage)
_REVERT_TO_POINTER_ROOT, _CURRENT_TIME = 1, c_ulong(0)


def pointer_picture():
    """Return the pointer that is on screen now, as rows of ARGB."""
    with _display() as display:
        image = _FIXES.XFixesGetCursorImage(display)
        (width, height), pixels = image.contents.size, image.contents.pixels
        rows = [pixels[row * width : (row + 1) * width] for row in range(height)]
        _X11.XFree(image)
    return rows


def focus_window():
    """Xvfb has no window manager to give Blender the focus, and Blender counts only in the window that has it."""
    with _display() as display:
        root, window = c_ulong(), c_ulong()
        unused = [byref(c_int()) for _ in range(5)]
        _X11.XQueryPointer(display, c_ulong(_X11.XDefaultRootWindow(display)), byref(root), byref(window), *unused)
        _X11.XSetInputFocus(display, window, _REVERT_TO_POINTER_ROOT, _CURRENT_TIME)


@contextmanager
def _display():
    display = c_void_p(_X11.XOpenDisplay(None))
    try:
        yield display
    finally:
        _X11.XCloseDisplay(display)
