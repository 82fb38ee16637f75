"""The click that places a block in a state, and the neighbour that then holds it."""

import re
from dataclasses import replace
from typing import Any, cast

from policies.skills.building.block_states import Properties, item_for, matches, rule_of
from policies.skills.building.blueprint import UNTOUCHED, Piece
from policies.skills.building.further_clicks import further_needs, made_from
from policies.skills.falling import FALLING
from policies.skills.primitives import FACES, OPPOSITE, Face

_RIGHT: dict[Face, Face] = {"north": "east", "east": "south", "south": "west", "west": "north"}
_ALONG: dict[str, tuple[Face, ...]] = {
    "x": ("west", "east"),
    "y": ("down", "up"),
    "z": ("north", "south"),
}
_DEGREES_PER_ROTATION = 22.5
_NEEDS_WATER = re.compile(r"lily_pad|frogspawn|(?!dead_).*_coral(_block|(_wall)?_fan)?")
_CHOSEN = (
    *("facing", "half", "axis", "face", "hanging", "hinge", "rotation", "part"),
    "vertical_direction",
)


def piece_of(name: str, properties: Properties) -> Piece:
    piece = Piece(name, properties=tuple(sorted(properties.items())))
    if name in ("water", "lava"):
        source = properties.get("level", "0") == "0"
        return replace(piece, item=f"{name}_bucket" if source else None, late=True)
    if properties.get("half") == "upper" or properties.get("part") == "head":
        first = OPPOSITE[_facing(properties) or "north"] if "part" in properties else "down"
        return replace(piece, sides=(first,), attached=True)
    extras, tool = further_needs(name, properties)
    base = made_from(name)
    click = _click(base, properties)
    if holder := holder_side(base, properties):
        click |= {"sides": (holder,), "attached": True}
    needs = (rule_of("supports", name) or {}).get("needs", "")
    late = needs.startswith("water") or bool(_NEEDS_WATER.fullmatch(name))
    return replace(piece, item=item_for(base), late=late, extras=extras, tool=tool, **click)


def placed_properties(piece: Piece) -> dict[str, str]:
    """The piece's properties that the click which places it decides."""
    return {
        key: value
        for key, value in piece.properties
        if key in _CHOSEN or (key == "type" and piece.name.endswith("_slab"))
        if not piece.name.startswith(("attached_", "piston_head"))
    }


def holder_side(name: str, properties: Properties) -> Face | None:
    """The side of the neighbour without which the block breaks or falls."""
    facing = _facing(properties)
    if FALLING.fullmatch(name):
        return "down"
    if rule_of("clicks", name) == "faces":
        return next((side for side in FACES if properties.get(side) == "true"), None)
    at = (rule_of("supports", name) or {}).get("at")
    if at in (None, "down", "up"):
        return cast(Face | None, at)
    place = properties.get("face") or properties.get("attachment", "")
    if at == "ahead" or place.endswith("_wall"):
        return facing or "north"
    if at == "behind" or place == "wall":
        return OPPOSITE[facing or "north"]
    hangs = properties.get("hanging") == "true" or properties.get("vertical_direction") == "down"
    return "up" if hangs or place == "ceiling" else "down"


def can_hold(holder: str, piece: Piece) -> bool:
    """False if the piece is sure not to stay on a block of that name."""
    rule = rule_of("supports", piece.name) or {}
    if not piece.item:
        return holder == piece.name
    if holder == UNTOUCHED.name:
        return True
    if holder in ("air", "water", "lava"):
        return rule.get("face") == holder
    soil = (piece.sides == ("up",) and rule.get("hangs_from")) or rule.get("on")
    return not soil or "face" in rule or matches(soil, holder)


def spoils_click(piece: Piece, side: Face, neighbour: Piece) -> bool:
    """A slab's click on the open half of its like doubles that, and a rod turns from its like."""
    if neighbour.name != piece.name:
        return False
    if piece.name == "end_rod":
        return neighbour.properties == piece.properties
    clicked_half = {"down": "top", "up": "bottom"}.get(side, piece.half)
    return neighbour.values.get("type") not in (clicked_half, "double")


def _facing(properties: Properties) -> Face | None:
    return next((face for face in FACES if properties.get("facing") == face), None)


def _click(name: str, properties: Properties) -> dict[str, Any]:
    """The server's click rules, run backward."""
    rule, facing = rule_of("clicks", name), _facing(properties)
    if "rotation" in properties:
        yaw = _DEGREES_PER_ROTATION * int(properties["rotation"]) + 180 * (rule != "rotation")
        return {"sides": ("down",), "looking": yaw, "sneaking": _is_set(properties, "attached")}
    if rule in ("slab", "stairs", "trapdoor"):
        return _click_on_half(rule, facing, properties.get("half") or properties.get("type"))
    if rule == "rail":
        return {
            "looking": "east" if re.search("east|west", properties.get("shape", "")) else "north"
        }
    if rule == "dripstone":
        merging = properties.get("thickness") == "tip_merge"
        return {"looking": holder_side(name, properties), "sneaking": not merging}
    if name == "scaffolding":
        return {"sides": tuple(side for side in FACES if side != "up"), "sneaking": True}
    if not facing:
        return {"sides": _ALONG.get(properties.get("axis", ""), tuple(FACES))}
    return _facing_click(rule, facing, properties)


def _facing_click(rule: str | None, facing: Face, properties: Properties) -> dict[str, Any]:
    behind, right = OPPOSITE[facing], _RIGHT.get(facing, facing)
    match rule:
        case "ahead" | "look" | "cocoa" | "bell":
            return {"looking": facing}
        case "door":
            hinges = {"right": right, "left": OPPOSITE[right]}
            return {"looking": facing, "toward": hinges.get(properties.get("hinge", ""))}
        case "right":
            return {"looking": OPPOSITE[right]}
        case "floor_wall_ceiling" if properties.get("face") != "wall":
            side = "up" if properties.get("face") == "ceiling" else "down"
            return {"sides": (side,), "looking": facing}
        case "face" | "end_rod" | "wall" | "floor_wall_ceiling":
            return {"sides": (behind,), "looking": behind}
        case "wall_hanging_sign":
            return {"sides": (right, OPPOSITE[right]), "looking": behind}
        case "hopper":
            return {"sides": _ALONG["y"] if facing == "down" else (facing,)}
        case "chest" if "type" in properties:
            # One who sneaks joins a chest only to the one that is clicked.
            partner = {"left": (right,), "right": (OPPOSITE[right],)}.get(properties["type"], ())
            return {"sides": (*partner, *_ALONG["y"]), "looking": behind, "sneaking": True}
    return {"looking": behind}


def _click_on_half(rule: str, facing: Face | None, half: str | None) -> dict[str, Any]:
    sides = tuple(side for side in FACES if side != ("down" if half == "top" else "up"))
    if facing and rule == "trapdoor":
        # Against a wall, a trapdoor faces away from it, whatever the look.
        facing = OPPOSITE[facing]
        sides = tuple(side for side in sides if side in ("up", "down", facing))
    return {"sides": sides, "half": "top" if half == "top" else "bottom", "looking": facing}


def _is_set(properties: Properties, key: str) -> bool | None:
    return properties[key] == "true" if key in properties else None
