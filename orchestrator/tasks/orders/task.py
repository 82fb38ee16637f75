"""The entry of `orders` in the table of tasks."""

from orchestrator.tasks.orders.options import OrdersOptions
from orchestrator.tasks.orders.order_list import VERSION
from orchestrator.tasks.task import Task

ORDERS_TASK = Task(
    name="orders",
    version=VERSION,
    unit="passed",
    higher_is_better=True,
    title="Share of the orders carried out",
    harness="orchestrator.tasks.orders.harness:OrdersHarness",
    options=OrdersOptions,
    result_class="orchestrator.tasks.orders.result:OrdersResult",
    shares_worlds=False,
    rules=("budget_s", "orders"),
    announced=("order", "success", "ticks", "tokens"),
    max_score=1,
    has_map=False,
)
