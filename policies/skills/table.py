"""The skills that a plan may name."""

from policies.skills.attack import Attack
from policies.skills.materials import CraftItem, Gather, Mine, PlaceBlock
from policies.skills.movement import Follow, Pathfind
from policies.skills.skill import Skill

_ALL: list[type[Skill]] = [Pathfind, Follow, PlaceBlock, Gather, CraftItem, Mine, Attack]
SKILLS = {skill.action: skill for skill in _ALL}
