"""Typed 3-D scenes, GenSpace's rules over them, and lifting an image into one."""
