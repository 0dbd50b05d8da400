from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 640}
WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


def assert_accessible(page):
    violations = Axe().run(page, options=WCAG_AA).response["violations"]
    assert [(page.url, v["id"], v["nodes"][0]["html"]) for v in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"


def act(page, action):
    """Do something that replaces the page, and wait until it has."""
    before = page.query_selector("main")
    action()
    before.wait_for_element_state("hidden")


def press(page, name, role="button"):
    """Press a button or a link that leads to another page."""
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()
