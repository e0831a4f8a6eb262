"""The Convolution page under a real mouse."""

from playwright.sync_api import expect


def test_clicking_a_node_sends_it_messages(visit):
    app = visit("convolution")
    app.press("Messages")
    expect(app.explanation).to_contain_text("Node 8 adds up 6 messages")
    app.wait_until("stage.scene.panels[0].messages")
    app.page.wait_for_timeout(800)  # the nodes glide to their places
    app.page.mouse.click(*app.node(16))
    expect(app.explanation).to_contain_text("Node 16 adds up 3 messages")
    expect(app.page.get_by_role("row").first).to_contain_text("itself")
    expect(app.page.locator(".katex-error")).to_have_count(0)
