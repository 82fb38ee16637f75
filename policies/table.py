"""The built-in policies, as "module:Class", so that listing them imports none."""

BUILT_IN: dict[str, str] = {
    "random": "policies.blind:Random",
    "straight": "policies.blind:Straight",
}
