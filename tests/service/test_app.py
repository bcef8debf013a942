import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import validate

from creditcell_addin import extras
from creditcell_addin.demo.borrowers import borrowers
from creditcell_addin.service import access, app
from creditcell_addin.service.access import MOST_BYTES

BOOK = borrowers(200, seed=2)
APPLICANTS = json.loads(BOOK.to_json(orient="records"))
ONE = APPLICANTS[0]


@pytest.fixture(scope="module")
def client(service):
    with httpx.Client(base_url=service.address, trust_env=False, timeout=60) as calling:
        yield calling


def test_the_answers_equal_pythons_one_at_a_time_and_in_a_batch(client, served):
    with ThreadPoolExecutor(16) as clients:
        answers = list(clients.map(lambda one: client.post("/score", json=one).json(), APPLICANTS))
    results = [answer["result"] for answer in answers]
    assert client.post("/batch", json=APPLICANTS).json()["results"] == results
    assert {answer["model"]["id"] for answer in answers} == {served.id}
    for result, (_, row) in zip(results, served.score(BOOK).iterrows(), strict=True):
        assert result.pop("reasons") == [text for text in row["Reason 1":"Reason 4"] if text]
        given = row.drop(row["Reason 1":"Reason 4"].index).dropna()
        expected = {heading.lower(): value for heading, value in given.items() if value != ""}
        assert {name: value for name, value in result.items() if value is not None} == expected


def test_fields_are_matched_and_read_as_cells_are(client):
    typed = {name.replace("_", " ").title(): value for name, value in reversed(ONE.items())}
    typed |= {"Annual Income": f"${ONE['annual_income']:,.0f}", "Housing": ONE["housing"].upper()}
    assert client.post("/score", json=typed).json() == client.post("/score", json=ONE).json()


def test_one_bad_applicant_does_not_fail_a_batch(client):
    good, bad = client.post("/batch", json=[ONE, ONE | {"loan_amount": "abc"}]).json()["results"]
    assert good["pd"] > 0
    assert (bad["pd"], bad["decision"]) == (None, None)
    assert "loan_amount" in bad["note"]
    assert client.post("/batch", json=[]).json()["results"] == []


def changed(**fields):
    return json.dumps(ONE | fields)


@pytest.mark.parametrize(
    ("body", "status", "fields"),
    [
        (changed().replace("housing", "house"), 422, ["housing"]),
        (changed(Housing="Rent"), 422, ["housing"]),
        (changed()[:-1] + ',"housing":"Own"}', 422, ["housing"]),
        (changed(loan_amount="abc"), 422, ["loan_amount"]),
        (changed(loan_amount="9,000"), 422, ["loan_amount"]),
        (changed(loan_amount=True), 422, ["loan_amount"]),
        (changed(loan_amount=float("inf")), 422, ["loan_amount"]),
        (changed(loan_amount=10**400), 422, ["loan_amount"]),
        (changed(loan_amount=[1]), 422, ["loan_amount"]),
        (changed(housing="x" * 1001), 422, ["housing"]),
        (json.dumps([ONE]), 422, []),
        ("{'a': 1}", 400, []),
        (b"\xff\xfe", 400, []),
        ("[" * 100_000, 400, []),
        (json.dumps(dict.fromkeys(range(2001))), 413, []),
    ],
    ids=lambda value: str(value)[-20:] if isinstance(value, str) else None,
)
def test_a_bad_request_is_refused_with_its_fields(client, body, status, fields):
    answer = client.post("/score", content=body)
    assert (answer.status_code, answer.json()["fields"]) == (status, fields)
    assert all(field in answer.json()["detail"] for field in fields)


def test_an_applicant_who_is_all_blank_gets_no_pd(client, served):
    answer = client.post("/score", json=dict.fromkeys(ONE))
    assert (answer.status_code, answer.json()["fields"]) == (422, list(served.input_names))


PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
JSON = st.recursive(PLAIN, lambda inner: st.lists(inner, max_size=2), max_leaves=3)


@given(st.dictionaries(st.sampled_from(list(ONE)) | st.text(max_size=3), JSON, max_size=3))
def test_any_values_give_a_pd_or_a_refusal(client, fields):
    answer = client.post("/score?explain=true", content=json.dumps(ONE | fields))
    assert answer.status_code == 422 or 0 < answer.json()["result"]["pd"] < 1


def test_a_request_that_is_too_large_is_refused(client):
    assert client.post("/batch", json=[{}] * 10_001).status_code == 413
    undeclared = (b" " * (MOST_BYTES // 16) for _ in range(17))
    assert client.post("/batch", content=undeclared).status_code == 413


def test_a_body_declared_too_large_is_refused_before_it_is_sent(client):
    head = "POST /score HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n"
    with socket.create_connection((client.base_url.host, client.base_url.port), 20) as line:
        line.sendall(head.encode())
        assert line.recv(12) == b"HTTP/1.1 413"


def test_a_body_that_stalls_is_given_up(model, monkeypatch):
    async def stalling():
        yield b"{"
        await asyncio.sleep(60)

    monkeypatch.setattr(access, "MOST_SECONDS", 0.01)
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app.make_app(model)))
    assert asyncio.run(client.post("http://localhost/score", content=stalling())).status_code == 408


def test_a_header_without_end_is_cut_off(client):
    with socket.create_connection((client.base_url.host, client.base_url.port), 20) as line:
        line.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\nPadding: ")
        with pytest.raises(ConnectionError):
            for _ in range(64):
                line.sendall(b"a" * (1 << 20))
    assert client.get("/health").status_code == 200


def test_the_schema_describes_the_inputs_and_fits_the_answers(client, served):
    schema = client.get("/openapi.json").json()
    assert schema["components"]["schemas"]["Applicant"]["required"] == list(served.input_names)
    for path, body in [("/score", ONE), ("/batch", [ONE, dict.fromkeys(ONE)]), ("/score", {})]:
        answer, route = (
            client.post(f"{path}?explain=true", json=body),
            schema["paths"][path]["post"],
        )
        checks = [(answer.json(), route["responses"][str(answer.status_code)])]
        for value, part in checks + [(body, route["requestBody"])] * bool(body):
            validate(value, part["content"]["application/json"]["schema"] | schema)


@pytest.mark.parametrize("path", ["/", "/health", "/openapi.json", "/absent"])
def test_only_this_computers_own_names_are_answered(client, path):
    assert client.get(path, headers={"Host": "localhost:1"}).status_code != 400
    for host in ("bank.example", "localhost.example", "127.0.0.1.example", ""):
        answer = client.get(path, headers={"Host": host})
        assert answer.status_code == 400
        assert "model" not in answer.json()


def test_a_key_guards_all_that_tells_of_the_model(locked):
    with httpx.Client(base_url=locked.address, trust_env=False) as client:
        for headers, status in [
            ({}, 401),
            ({"X-API-Key": locked.key[:-1]}, 401),
            ({"X-API-Key": locked.key}, 200),
            ({"Authorization": f"Bearer {locked.key}"}, 200),
        ]:
            assert client.post("/score", json=ONE, headers=headers).status_code == status
            assert client.post("/batch", json=[ONE], headers=headers).status_code == status
            assert client.get("/openapi.json", headers=headers).status_code == status
        assert client.get("/health").json()["status"] == "ok"


def test_applicants_are_never_logged(client, service, model, monkeypatch, caplog):
    client.post("/score?name=Private", json=ONE | {"loan_amount": "Private"})
    assert "Private" not in service.log.read_text()
    monkeypatch.setattr(app, "Results", lambda _, table, scale: {}[str(table.columns)])
    broken = httpx.AsyncClient(transport=httpx.ASGITransport(app.make_app(model)))
    answer = asyncio.run(broken.post("http://localhost/score", json=ONE | {"housing": "Private"}))
    assert answer.status_code == 500
    assert "KeyError" in caplog.text
    assert "Private" not in caplog.text


def test_the_command_refuses_what_is_unsafe_or_cannot_work(cli, model_file, client, monkeypatch):
    def refusal(*options):
        status, printed = cli("serve", model_file, "--port", client.base_url.port, *options)
        assert status == 1
        return printed

    monkeypatch.delenv("CREDITCELL_API_KEY", raising=False)
    assert "choose another with --host or --port" in refusal()
    assert "not a certificate" in refusal("--certificate", model_file)
    monkeypatch.setattr(socket, "create_server", None)  # Nothing below may get as far as that.
    assert "CREDITCELL_API_KEY" in refusal("--host", "0.0.0.0")
    monkeypatch.setenv("CREDITCELL_API_KEY", "short")
    assert "too weak" in refusal()
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    assert "creditcell[service]" in refusal()
