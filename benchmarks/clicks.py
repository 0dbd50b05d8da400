"""From a click on Submit until the next item is painted, in Chromium, by the page's own clock."""

import shutil
import statistics

from playwright.sync_api import sync_playwright

from benchmarks.forms import FORMS
from benchmarks.harness import new_home, serving
from benchmarks.serving import make_study

CLICK = """() => new Promise((done) => {
    document.querySelectorAll(".choices").forEach((choices) => choices.querySelector("input").click());
    document.querySelectorAll(".question :is(textarea, [type=number])").forEach((field) => {
        field.value = 40;
        field.dispatchEvent(new Event("input", { bubbles: true }));
    });
    const started = performance.now();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
    }).observe(document.querySelector("main").parentNode, { childList: true });
    document.querySelector("button.primary").click();
})"""


def main() -> None:
    home = new_home()
    links = {title: make_study(home, 50_000, form)[1] for title, form in FORMS.items()}
    with serving("--no-workers") as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for title, link in links.items():
            page.goto(address + link)
            page.get_by_role("button", name="Start").click()
            page.wait_for_selector("#task")
            times = sorted(page.evaluate(CLICK) for _ in range(100))
            print(
                f"Click to next item, {title}: median {statistics.median(times):.0f} ms, p95 {times[94]:.0f} ms"
            )


if __name__ == "__main__":
    main()
