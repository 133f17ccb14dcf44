# Written by scripts/generate from _async/__init__.py: do not edit.
