"""A real Ray cluster on loopback: a head that does no work, and the workers that a test adds."""

from contextlib import contextmanager

# Ray binds every interface and reports its use, unless it is told otherwise.
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@contextmanager
def ray_cluster(monkeypatch):
    for name, value in LOOPBACK.items():
        monkeypatch.setenv(name, value)
    from ray.cluster_utils import Cluster

    # That process is only there to report on the cluster, and asks cloud metadata hosts to do so.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)

    node = {"node_ip_address": "127.0.0.1", "object_store_memory": 100 * 2**20}
    quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 300}
    head = node | {"num_cpus": 0, "include_dashboard": False, "_system_config": quick}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    try:
        yield cluster, lambda: cluster.add_node(num_cpus=1, **node)
    finally:
        cluster.shutdown()
