import os
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from creditcell_addin.demo.borrowers import borrowers

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        assert not os.environ.get("CREDITCELL_ALL_ENGINES"), "Chromium is missing"
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def test_the_form_shows_pythons_results_and_needs_nothing_from_outside(browser, service, served):
    page, fetched, errors = browser.new_page(locale="en-GB"), [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(service.address)
    expect(page.locator("h1")).to_have_text("<i>loans</i>")
    book = borrowers(200, seed=2)
    book = book.loc[served.score(book)["PD"].sort_values().index[[-1, 20]]]
    book.loc[book.index[0], "card_utilisation"] = None
    for (_, applicant), (_, result) in zip(book.iterrows(), served.score(book).iterrows()):
        for input_ in served.inputs:
            box, value = page.get_by_label(input_.label, exact=True), applicant[input_.name]
            if input_.categories:
                box.select_option(value)
            else:
                box.fill("" if pd.isna(value) else str(value))
        expect(page.locator("#pd")).to_have_text(f"{result['PD']:.2%}")
        expect(page.locator("#rating")).to_have_text(result["Rating"])
        expect(page.locator("#decision")).to_have_text(result["Decision"])
        reasons = [text for text in result["Reason 1":"Reason 4"] if text]
        expect(page.locator("#reasons li")).to_have_text(reasons)

    page.get_by_label("Annual income").fill("45")
    expect(page.locator("#note")).to_contain_text("outside the model's range")
    page.get_by_label("Annual income").press_sequentially("e")
    expect(page.get_by_role("alert")).to_contain_text("Annual income is not a number")
    expect(page.locator("#result")).to_be_hidden()
    assert all(url.startswith(service.address) for url in fetched)
    assert not errors


def test_the_form_asks_for_the_key(browser, locked):
    page = browser.new_page()
    page.goto(locked.address)
    for key, shown in [("wrong", "#problem"), (locked.key, "#pd")]:
        page.get_by_label("API key").fill(key)
        page.get_by_role("button").click()
        expect(page.locator(shown)).to_be_visible()
