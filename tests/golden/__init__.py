"""Golden lockfiles, plans and conflict messages. README.md describes them."""
