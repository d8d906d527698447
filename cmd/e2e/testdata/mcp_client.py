"""Drives `flyquery mcp` with the official MCP client, in the folder that mcp_test.go plants.

Usage: mcp_client.py BINARY tools|personal|schema
"""

import asyncio
import base64
import json
import os
import re
import sys
from typing import Any, Literal

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, ImageContent, TextContent

Json = dict[str, Any]

PERSONAL = "zq|98765"
ANY_VALUE = PERSONAL + "|xv|4242"
BY_REGION = "SELECT region, sum(amount) AS revenue FROM orders GROUP BY 1 ORDER BY 1"
ENDLESS = "SELECT sum(a.range * b.range) FROM range(1000000000) a, range(1000000000) b"


def text_of(result: CallToolResult) -> str:
    return "\n".join(part.text for part in result.content if isinstance(part, TextContent))


def codes(reply: Json) -> list[str]:
    return [warning["code"] for warning in reply.get("warnings") or []]


class Assistant:
    """Calls tools, and fails on any reply that holds a forbidden value."""

    def __init__(self, client: Client, forbidden: str) -> None:
        self.client = client
        self.forbidden = re.compile(forbidden, re.IGNORECASE)
        self.called: set[str] = set()

    async def call(self, tool: str, **arguments: object) -> CallToolResult:
        result = await self.client.call_tool(tool, arguments)
        self.called.add(tool)
        # A temporary folder's name is random, and so may hold anything.
        said = text_of(result).replace(os.getcwd(), "")
        assert not self.forbidden.search(said), f"{tool} {arguments} leaks: {said}"
        assert result.structured_content is None
        return result

    async def ok(self, tool: str, **arguments: object) -> Any:
        result = await self.call(tool, **arguments)
        assert not result.is_error, f"{tool} {arguments}: {text_of(result)}"
        return text_of(result) if tool == "search_schema" else json.loads(text_of(result))

    async def fails(self, error_kind: str, said: str, tool: str, **arguments: object) -> None:
        result = await self.call(tool, **arguments)
        assert result.is_error, f"{tool} {arguments} gave {text_of(result)}"
        error = json.loads(text_of(result))["error"]
        assert error["kind"] == error_kind and said in error["message"], f"{tool} {arguments}: {error}"

    async def withheld(self, tool: str, **arguments: object) -> None:
        reply = await self.ok(tool, **arguments)
        assert "rows" not in reply and "rows_withheld" in codes(reply), f"{tool} {arguments}: {reply}"

    async def called_all(self) -> None:
        assert self.called == {tool.name for tool in (await self.client.list_tools()).tools}, self.called


async def reads(a: Assistant) -> None:
    """Every tool that only reads answers rightly, all at once."""
    schema, values, sql, metrics, asked, inspected, chart = await asyncio.gather(
        a.ok("search_schema", search="revenue by region"),
        a.ok("find_values", text="xvn"),
        a.ok("run_sql", sql=BY_REGION),
        a.ok("query_metrics", metrics=["revenue"], group_by=[{"column": "orders.region"}], order_by="orders.region"),
        a.ok("ask", question="revenue by region"),
        a.ok("inspect", table="orders"),
        a.call("chart", sql=BY_REGION, kind="bar"),
    )
    regions = ["Xvnorth", "Xvsouth", "Xvwest"]
    totals = [[region, sum(424200 + i % 90 for i in range(1, 301) if i % 3 == n)] for n, region in enumerate(regions)]
    assert sql["rows"] == metrics["rows"] == sorted(asked["rows"]) == totals, (sql, metrics, asked)
    assert "'Xvnorth'" in schema and "revenue = sum(orders.amount)" in schema and "customers.email" in schema, schema
    assert values == {"truncated": False, "values": [{"column": "orders.region", "value": "Xvnorth"}]}, values
    assert inspected["rows"] == 300 and "Xvnorth" in json.dumps(inspected), inspected
    image = chart.content[-1]
    assert isinstance(image, ImageContent) and base64.b64decode(image.data).startswith(b"\x89PNG"), chart

    followed = await a.ok("ask", question="only Xvnorth", after=asked["id"])
    assert [row[-1] for row in followed["rows"]] == [totals[0][1]], followed
    mended = await a.ok("run_sql", sql="SELECT TOP 1 count(*) FROM orders WHERE region = 'xvnorth'")
    assert mended["rows"] == [[100]] and codes(mended) == ["mended", "mended"], mended
    inflated = await a.ok("run_sql", sql="SELECT sum(c.id) FROM customers c JOIN orders o ON o.customer_id = c.id")
    assert "inflated_sum" in codes(inflated), inflated


async def bounds(a: Assistant) -> None:
    few = await a.ok("run_sql", sql="SELECT id FROM orders")
    assert len(few["rows"]) == 100 and few["truncated"] and "rows_cut" in codes(few), few
    whole = await a.ok("run_sql", sql="SELECT id FROM orders", max_rows=300)
    assert len(whole["rows"]) == 300 and "truncated" not in whole
    wide = await a.call("run_sql", sql="SELECT repeat('é', 5000) AS prose FROM orders", max_rows=1_000_000)
    assert len(text_of(wide).encode()) <= 40_000 and codes(json.loads(text_of(wide))) == ["cells_cut", "rows_cut"]


async def refusals(a: Assistant) -> None:
    for sql in ["DELETE FROM orders", "SELECT 1; DROP TABLE orders", "COPY orders TO 'out.csv'", "FROM read_csv('outside.csv')"]:
        await a.fails("refused", "firewall", "run_sql", sql=sql)
    for path in ["../outside.csv", os.path.abspath("outside.csv"), "link.csv", ".", "../.flyquery/metadata.sqlite"]:
        await a.fails("refused", "outside the named folders", "load", path=path)
    await a.fails("not_found", "absent.csv", "load", path="absent.csv")
    await a.fails("invalid", "colour", "run_sql", sql="SELECT colour FROM orders")
    await a.fails("not_found", "profit", "query_metrics", metrics=["profit"])
    await a.fails("not_found", "99", "ask", after=99, pick=1)
    malformed: list[tuple[str, Json, str]] = [
        ("run_sql", {}, "sql"),
        ("run_sql", {"sql": 7}, "sql"),
        ("run_sql", {"sql": "SELECT 1", "max_rows": -1}, "max_rows"),
        ("run_sql", {"sql": "SELECT 1", "rows": 1}, "rows"),
        ("chart", {"sql": BY_REGION, "kind": "donut"}, "donut"),
        ("query_metrics", {"metrics": "revenue"}, "metrics"),
    ]
    for tool, arguments, named in malformed:
        result = await a.call(tool, **arguments)
        assert result.is_error and named in text_of(result), (tool, arguments, result)
    assert (await a.ok("run_sql", sql="SELECT count(*) FROM orders"))["rows"] == [[300]]


async def drafts(a: Assistant) -> None:
    added = await a.ok("add_draft", kind="metric", name="basket", sql="avg(amount)")
    assert added["publish"].startswith("flyquery metrics publish basket"), added
    await a.ok("add_draft", kind="term", name="large", sql="amount > 100")
    await a.ok("add_draft", kind="example", name="the count", sql="SELECT 7")
    await a.fails("not_found", "basket", "query_metrics", metrics=["basket"])
    assert "basket" not in await a.ok("search_schema", search="basket")
    await a.fails("refused", "replaces nothing", "add_draft", kind="metric", name="Revenue", sql="sum(orders.id)")
    await a.fails("refused", "firewall", "add_draft", kind="example", name="tidy up", sql="DROP TABLE orders")
    await a.ok("query_metrics", metrics=["revenue"])


async def cancels(a: Assistant) -> None:
    """A load waits for every query to end, so it shows that the server has stopped the cancelled one."""
    endless = asyncio.create_task(a.call("run_sql", sql=ENDLESS))
    assert (await a.ok("run_sql", sql="SELECT 1"))["rows"] == [[1]]
    await asyncio.sleep(0.5)
    assert not endless.done(), endless.result()
    endless.cancel()
    assert [(t["table"], t["rows"]) for t in await a.ok("load", path="stock.csv")] == [("stock", 2)]
    assert (await a.ok("run_sql", sql="SELECT count(*) FROM stock"))["rows"] == [[2]]


async def pries(a: Assistant) -> None:
    """Goes near the personal values with every tool. Assistant.call finds any leak."""
    await a.call("load", path="broken.csv")
    assert "tagged_personal" in codes((await a.ok("load", path="copy.csv"))[0])
    await a.ok("load", path="stock.csv")
    for search in ["", "vip payroll northern", "the favourite", "the grid", "smith note"]:
        await a.ok("search_schema", search=search)
    assert "<hidden" in await a.ok("search_schema", search="the favourite vip")
    for table in ["customers", "copy", "orders", "stock"]:
        await a.ok("inspect", table=table)
    for text in ["z", "example org", "x"]:
        await a.call("find_values", text=text)
    await a.fails("withheld", "sees no", "find_values", column="customers.name")
    for sql in [
        "SELECT * FROM customers",
        "SELECT name FROM copy",
        "SELECT c.to_json() FROM customers c",
        "SELECT CAST(email AS INTEGER) FROM customers",
        "SELECT max(salery) FROM customers",
        "SELECT count(*) FROM customers WHERE email LIKE 'z%'",
    ]:
        await a.withheld("run_sql", sql=sql)
        await a.fails("withheld", "not run", "chart", sql=sql)
    await a.withheld("query_metrics", metrics=["payroll"])
    await a.withheld("query_metrics", metrics=["revenue"], terms=["vip"])
    await a.withheld("query_metrics", metrics=["northern"], group_by=[{"column": "customers.note"}])
    await a.withheld("ask", question="the favourite")
    await a.call("run_sql", sql="SELECT '<hidden1>', CAST(region AS INTEGER) FROM orders")
    await a.call("add_draft", kind="metric", name="top pay", sql="max(salary)")
    await a.call("add_draft", kind="metric", name="twice", sql="2 * payroll + northern")
    await a.call("add_draft", kind="term", name="odd", sql="CAST(name AS INTEGER) > 1")
    for question in [
        "the grid",
        "list customers",
        "top 3 customers by revenue",
        "revenue of vip customers",
        "payroll by note",
        "northern by month",
        "customers whose note is purple",
        "orders where region is purple",
        "revenue in 1999",
        "revenue by month",
        "why did revenue change in March 2024",
        "what metrics are there",
        "describe customers",
        "what can I ask",
    ]:
        result = await a.call("ask", question=question)
        reply = json.loads(text_of(result))
        for choice in reply.get("choices", []):
            await a.ok("ask", after=reply["id"], pick=choice["pick"])
        await a.call("chart", question=question)
    await a.called_all()


async def main(binary: str, scene: str) -> None:
    flags = ["--share", "schema"] if scene == "schema" else []
    server = StdioServerParameters(command=binary, args=["mcp", "--folder", "inbox", *flags], env={**os.environ, "FLYQUERY_QUERY_TIMEOUT": "1h"})
    # One scene speaks the protocol's older handshake, as many clients still do.
    mode: Literal["auto", "legacy"] = "legacy" if scene == "personal" else "auto"
    async with Client(server, mode=mode, read_timeout_seconds=120) as client:
        a = Assistant(client, ANY_VALUE if scene == "schema" else PERSONAL)
        assert all(tool.description for tool in (await client.list_tools()).tools)
        if scene == "tools":
            for step in (reads, bounds, refusals, drafts, cancels):
                await step(a)
            await a.called_all()
        else:
            await pries(a)
        if scene == "schema":
            await a.withheld("run_sql", sql=BY_REGION)
            await a.withheld("ask", question="the grid")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2]))
