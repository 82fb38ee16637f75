"""What a bot can be told to do as a survival player. docs/skills.md is the manual."""
