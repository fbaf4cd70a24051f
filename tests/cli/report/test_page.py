"""The report's page, in Chromium."""

import json
import re

from playwright.sync_api import expect

from ix_hooks.api.report.contents import contents
from ix_hooks.api.workspace import Workspace
from ix_hooks.cli.render import report as rendering
from tests.support.browser import opened

VIEWS = ("Map", "Hot spots", "Cycles", "Routes", "Branch", "Activity")


def card(page, title):
    return page.locator("section.card").filter(has=page.get_by_role("heading", name=re.compile(f"^{title}")))


def follow(page, name, heading):
    page.get_by_role("link", name=name, exact=True).first.click()
    expect(page.locator("h1")).to_have_text(heading)


def rows(section):
    return [" ".join(text.split()) for text in section.locator("li, tbody tr").all_inner_texts()]


def test_the_map_opens_at_the_top_and_a_click_on_a_box_leads_down(browser, report):
    with opened(browser, report) as page:
        expect(page.locator("h1")).to_have_text("Subsystems")
        box = page.locator(".diagram .box", has_text="billing").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("h1")).to_have_text("billing")
        expect(page.locator(".diagram .box", has_text="<b>%{x}&amp;.py")).to_be_visible()
        follow(page, "tax.py", "billing/tax.py")
        follow(page, "rate", "rate")
        assert rows(card(page, "Callers"))[1] == "total certain billing/invoice.py:5 · call"
        page.reload()
        expect(page.locator("h1")).to_have_text("rate")
        page.go_back()
        expect(page.locator("h1")).to_have_text("billing/tax.py")


def test_the_keyboard_finds_a_name_with_the_callers_that_the_command_lists(browser, project, report):
    with opened(browser, report) as page:
        page.keyboard.press("/")
        page.keyboard.type("CART_tot")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("cart_total")
        expect(page.locator("h1")).to_be_focused()
        listed = [re.search(r"\S+:\d+", row)[0] for row in rows(card(page, "Callers"))]
        assert sorted(listed) == sorted(project.callers("cart_total"))
        assert rows(card(page, "Nearest tests")) == ["test_empty certain tests/test_cart.py:4 · directly"]
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("describe")
        assert rows(card(page, "Callees")) == ["cart_total certain shop/cart.py:1 · call"]


def test_a_guess_a_mention_and_a_route_are_shown_for_what_they_are(browser, report):
    with opened(browser, report, "view=map&file=shop/cart.py&key=Basket.add_item") as page:
        assert "refill guess shop/web.py:14 · call" in rows(card(page, "Callers"))
        follow(page, "cart.py", "shop/cart.py")
        follow(page, "unused_helper", "unused_helper")
        expect(page.get_by_text("The callers may be incomplete")).to_be_visible()
        expect(card(page, "Mentions")).to_contain_text('"unused_helper")  # </script><!--')
        page.get_by_role("searchbox").fill("/baskets/7")
        expect(page.locator("h1")).to_have_text("Search: /baskets/7")
        follow(page, "show_basket", "show_basket")
        expect(page.get_by_text("may be requested from outside the project")).to_be_visible()


def test_an_override_is_reached_by_a_wrapper_of_its_name_and_not_by_a_call_of_super(browser, box):
    stores = """
        class Store:
            def save(self): ...
        class Disk(Store):
            def save(self): ...
        class Cloud(Store):
            def save(self):
                super().save()
        class Logged:
            def save(self, inner: Store):
                inner.save()
        """
    file = box.root / "stores.html"
    box.repo({"stores.py": stores}).json("report", "--output", file)
    with opened(browser, file, "view=map&file=stores.py&key=Disk.save") as page:
        assert [row.split()[0] for row in rows(card(page, "Callers"))] == ["Logged.save"]


def test_cycles_hot_spots_and_the_branch(browser, report):
    with opened(browser, report, "view=cycles") as page:
        assert "billing/invoice.py:1 imports billing/tax.py" in rows(card(page, "2 files import each other"))
        follow(page, "Hot spots", "Hot spots")
        assert rows(page.locator("table"))[0] == "1 billing/tax.py 2 3 0%"
        expect(page.locator(".js-plotly-plot .point").first).to_be_visible()
        follow(page, "Branch", "Branch")
        assert len(rows(card(page, "Broken"))) == 5
        assert [row.split()[0] for row in rows(card(page, "No test is known"))] == ["describe", "refund"]
        expect(page.locator(".diagram .box", has_text="checkout.py")).to_contain_text("1 break")
        expect(page.locator(".diagram .box", has_text="refund")).to_contain_text("no test")


def test_the_activity_says_what_was_told_and_fixed_and_how_to_forget(browser, project, report):
    (memory,) = project.json("memory", "list")["results"]
    (lesson,) = project.json("lessons", "list")["results"]
    with opened(browser, report, "view=activity") as page:
        expect(page.get_by_text("This page is private")).to_be_visible()
        assert {row.split()[0] for row in rows(card(page, "Time and tokens"))} == {"ix-recall", "ix-verify"}
        breaks = rows(card(page, "Breaks reported"))
        assert [row.split()[0] for row in breaks if row.endswith("fixed")] == ["reports/report_0.py:5"]
        assert sum(row.endswith("still broken") for row in breaks) == 5
        expect(card(page, "What the agent was told")).to_contain_text("Deploy staging with")
        page.get_by_role("link", name="Memories").click()
        expect(card(page, "Memories")).to_contain_text(memory["text"])
        expect(card(page, "Memories")).to_contain_text(f"ix-hooks memory forget {memory['id']}")
        assert "</script><img" in memory["text"]
        assert page.locator("main img, main b").count() == 0
        page.get_by_role("link", name="Lessons").click()
        expect(card(page, "Lessons")).to_contain_text(f"ix-hooks lessons forget {lesson['id']}")


def test_every_view_fits_a_laptop_and_the_theme_follows_the_system_until_it_is_chosen(browser, report):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    with opened(browser, report, color_scheme="dark") as page:
        dark = background()
        page.get_by_role("button", name="Light theme").click()
        for view in VIEWS:
            page.get_by_role("link", name=view, exact=True).first.click()
            expect(page.locator("#tabs [aria-current]")).to_have_text(view)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
        page.reload()
        assert background() != dark


def test_without_the_library_only_the_charts_are_missing(browser, shop, monkeypatch):
    monkeypatch.setattr(rendering, "can_draw", lambda: False)
    file = shop.box.root / "bare.html"
    file.write_bytes(rendering.html_page(contents(Workspace(str(shop.path)), None, with_activity=False)))
    with opened(browser, file) as page:
        expect(page.locator(".diagram .box").first).to_be_visible()
        follow(page, "Hot spots", "Hot spots")
        expect(page.get_by_text("with its report extra")).to_be_visible()


def test_empty_views_say_what_to_do(browser, box):
    repo = box.repo({"a.py": "import b\n", "b.py": "x = 1\n"})
    file = box.root / "bare.html"
    file.write_bytes(rendering.html_page(contents(Workspace(str(repo.path)), None, with_activity=False)))
    with opened(browser, file) as page:
        advice = ("ix-hooks status", "ix-hooks smells", "entry-points", "report --base", "report --activity")
        for view, command in zip(VIEWS[1:], advice, strict=True):
            page.get_by_role("link", name=view, exact=True).click()
            expect(page.locator(".empty")).to_contain_text(command)
        page.evaluate(f"location.hash = {json.dumps('view=map&file=gone.py&key=<i>')}")
        expect(page.locator(".empty")).to_contain_text("<i> in gone.py")
