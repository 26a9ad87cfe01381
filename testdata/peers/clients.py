"""Use a box through the official OpenAI and MCP clients.

The arguments are the URL and the owner's token of the server that holds the box, if one does.
MCP's side starts the sbox on the PATH, whose box the environment names.
"""

import asyncio
import os
import sys
from typing import Any

import openai
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from openai.types.chat import ChatCompletionMessageParam


def check(holds: object, seen: object) -> None:
    if not holds:
        raise RuntimeError(f"unexpected: {seen}")


def chat(url: str, token: str) -> None:
    client = openai.OpenAI(base_url=f"{url}/v1", api_key=token)
    (model,) = [m.id for m in client.models.list()]
    history: list[ChatCompletionMessageParam] = []
    for text in ["My dog is called Biscuit.", "What is my dog called?"]:
        history.append({"role": "user", "content": text})
        reply = client.chat.completions.create(model=model, messages=history, max_tokens=24)
        history.append({"role": "assistant", "content": reply.choices[0].message.content})
    check("Biscuit" in (reply.choices[0].message.content or ""), reply)

    with client.chat.completions.stream(
        model=model,
        messages=[{"role": "user", "content": "Tell me a story about the sea."}],
        max_tokens=24,
        stream_options={"include_usage": True},
    ) as stream:
        pieces = [event.delta for event in stream if event.type == "content.delta"]
        whole = stream.get_final_completion()
    check(len(pieces) > 1 and "".join(pieces) == whole.choices[0].message.content, pieces)
    check(whole.usage and whole.usage.completion_tokens, whole)
    print("streamed:", "".join(pieces))

    try:
        check(False, client.with_options(api_key="wrong").models.list())
    except openai.AuthenticationError as refusal:
        check("token" in refusal.message, refusal)


async def remember(place: str, verify: bool) -> None:
    arguments = ["mcp", f"--verify={verify}"]
    server = StdioServerParameters(command="sbox", args=arguments, env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        names = {tool.name for tool in (await session.list_tools()).tools}
        check(names == {"remember", "recall", "ask", "correct", "explain"}, names)

        async def call(name: str, **given: str) -> dict[str, Any]:
            result = await session.call_tool(name, given)
            check(not result.is_error, result)
            return dict(result.structured_content)

        (fact,) = (await call("remember", text=f"The capital of {place} is Marn."))["facts"]
        check(fact["verified"] == verify, fact)
        check("Marn" in str(found := await call("recall", query=place)), found)
        await call("correct", id=fact["id"], text=f"The capital of {place} is Tessel.")
        check("urn:sbox:operator" not in str(found := await call("recall", query=place)), found)
        answer = await call("ask", question=f"What is the capital of {place}?")
        check(("Tessel" in answer["answer"]) == verify, answer)
        check(place in str(why := await call("explain", id=answer["id"])), why)
        failed = await session.call_tool("correct", {"id": "nothing", "text": "Ice is cold."})
        check(failed.is_error, failed)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        chat(*sys.argv[1:])
    asyncio.run(remember("Veloria", verify=False))
    asyncio.run(remember("Ostrand", verify=True))
