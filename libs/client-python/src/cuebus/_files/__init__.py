"""The rules for a person's files, which docs/files.md describes. Everything here blocks, and nothing makes a call."""
