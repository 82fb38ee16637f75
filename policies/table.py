"""The built-in policies, as "module:Class", so that listing them imports none."""

BUILT_IN: dict[str, str] = {
    "random": "policies.blind:Random",
    "straight": "policies.blind:Straight",
    "frontier": "policies.frontier:Frontier",
    "frontier_closest": "policies.frontier:FrontierClosest",
    "frontier_cluster": "policies.frontier:FrontierCluster",
    "oracle": "policies.oracle:Oracle",
    "oracle_cluster": "policies.oracle:OracleCluster",
    "oracle_lookahead": "policies.oracle:OracleLookahead",
    "qlearn": "policies.learning.qlearn:QLearn",
    "scout": "policies.learning.scout:Scout",
    "route": "policies.route.policy:Route",
}
BUILT_IN_NAMES = (*BUILT_IN, "expert", "llm")
"""With the two that have no class here, since they play through a team's skills."""

_HOPS = {name: name for name in ("hop_blocks", "goal_tolerance", "stuck_escape")}
_FRONTIER = {"radius": "frontier_radius"}
_ORACLE = {
    "radius": "oracle_radius",
    "interior": "oracle_interior",
    "hop_blocks": "hop_blocks",
    "goal_tolerance": "goal_tolerance",
}
PARAMETERS: dict[str, dict[str, str]] = {
    "random": _HOPS,
    "straight": _HOPS,
    "frontier": _FRONTIER | {"penalty": "frontier_penalty"} | _HOPS,
    "frontier_closest": _FRONTIER | _HOPS,
    "frontier_cluster": _FRONTIER | _HOPS,
    "oracle": _ORACLE,
    "oracle_cluster": _ORACLE,
    "oracle_lookahead": _ORACLE,
    "qlearn": {"weights": "weights"} | _HOPS,
    "scout": {"weights": "weights"} | _HOPS,
    "route": {name: name for name in ("hop_blocks", "goal_tolerance", "boats")},
}
"""Each policy's parameters, with the option that each overrides and takes its default from."""

NEVER_ROW = {
    *("random", "straight", "frontier", "frontier_closest", "frontier_cluster"),
    *("oracle", "oracle_cluster", "oracle_lookahead", "qlearn", "scout"),
}
"""Those that ask for no boat. Any other policy may, so reports keep its `--no-boats` runs apart."""
