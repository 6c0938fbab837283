import pytest

from analysis.methods.registry import METHODS
from tests.support import log_in, records, run

OUT_OF_SIGHT = """cells => cells.filter(cell => {
  const box = cell.getBoundingClientRect(), card = cell.closest(".card").getBoundingClientRect()
  return !box.width || box.left < card.left || box.right > Math.min(card.right, innerWidth)
}).length"""


@pytest.mark.further
def test_the_items_table_shows_every_method_at_every_width(browser, server):
    page, names = browser.new_page(), [f"My kernel method {at}" for at in range(30 - len(METHODS))]
    assert run(server.data, "simulate", "published", "--respondents", 5).returncode == 0
    items = [row["item"] for row in records(server.export("items"))]
    content = ("item,k\n" + ",10\n".join([*items, ""])).encode()
    log_in(page, server)
    page.goto(f"{server.url}/admin/studies/published/methods/")
    form = {
        "csrfmiddlewaretoken": page.locator("[name=csrfmiddlewaretoken]").first.input_value(),
        "file": {"name": "picks.csv", "mimeType": "text/csv", "buffer": content},
    }
    for name in names:
        page.request.post(page.url, multipart=form | {"method": name}, max_redirects=0)
    page.goto(f"{server.url}/admin/studies/published/results/items/")
    picks = page.locator("td.pick")
    assert picks.count() == 30 * len(items) and picks.first.get_attribute("data-method") in names
    for width in (375, 1120, 1280, 1920):
        page.set_viewport_size({"width": width, "height": 900})
        assert picks.evaluate_all(OUT_OF_SIGHT) == 0, width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
