"""The skills that a plan may name."""

from policies.skills.skill import Skill

_ALL: list[type[Skill]] = []
SKILLS = {skill.action: skill for skill in _ALL}
