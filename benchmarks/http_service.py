"""`creditcell serve` under load, from clients on the same computer. Every answer is checked."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import Timing, report

import creditcell
from creditcell_addin.demo.borrowers import borrowers, past_loans


def request(path, content):
    body = json.dumps(content).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


async def exchange(port, requests, clients):
    """The time for all the requests, and their answers. An HTTP library would be the slower end."""
    answers, waiting = {}, enumerate(requests)

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for place, one in waiting:
            writer.write(one)
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(re.search(rb"content-length: (\d+)", head)[1])
            answers[place] = await reader.readexactly(length)
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(answers[place])
        writer.close()

    start = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    return time.perf_counter() - start, [json.loads(answers[n]) for n in range(len(answers))]


def timings(port, model, count):
    book = borrowers(count, seed=2)
    applicants, expected = json.loads(book.to_json(orient="records")), model.predict_pd(book)
    singles, kind = [request("/score", one) for one in applicants], model.name

    def timed(requests, clients):
        seconds, answers = asyncio.run(exchange(port, requests, clients))
        pds = [one["pd"] for each in answers for one in each.get("results") or [each["result"]]]
        if abs(expected[: len(pds)] - pds).max() > 1e-12:
            raise RuntimeError("The service's PDs differ from Python's")
        return seconds

    timed(singles[:20], 1)
    yield Timing("HTTP", f"One applicant, {kind}", timed(singles[:500], 1) / 500)
    yield Timing("HTTP", f"{count:,} requests from 16 clients, {kind}", timed(singles, 16))
    yield Timing("HTTP", f"A batch of {count:,}, {kind}", timed([request("/batch", applicants)], 1))


def measure(quick: bool) -> Iterator[Timing]:
    for kind in ["scorecard"] if quick else ["scorecard", "boosting"]:
        model = creditcell.train(past_loans(), "default", kind=kind, name=kind, folds=0)
        with TemporaryDirectory() as folder:
            model.save(path := Path(folder, "model.json"))
            serve = [sys.executable, "-m", "creditcell_addin", "serve", path, "--port", "0"]
            with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as service:
                try:
                    port = int(re.search(r"127\.0\.0\.1:(\d+)", service.stdout.readline())[1])
                    yield from timings(port, model, 2000 if quick else 10_000)
                finally:
                    service.terminate()


if __name__ == "__main__":
    report(measure("--quick" in sys.argv))
