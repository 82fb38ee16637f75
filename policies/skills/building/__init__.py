"""The `build` skill. docs/building.md is the manual."""
