"""On iOS 18.0 to 18.5, WebAssembly's garbage collector crashes the tab, so Python must start without it."""

import pytest

from support.pages import SIMULATIONS, inject_script

WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)"
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS {} like Mac OS X) " + WEBKIT + " {} Mobile/15E148 Safari/604.1"
MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) " + WEBKIT + " {} Safari/605.1.15"
DEVICES = {
    "iphone-18.3": (IPHONE.format("18_3_1", "Version/18.3"), True, True),
    "iphone-18.5-chrome": (IPHONE.format("18_5", "CriOS/137.0.7151.79"), True, True),
    "ipad-18.0": (MAC.format("Version/18.0"), True, True),
    "ipad-web-view": (MAC.format(""), True, True),
    "iphone-18.6": (IPHONE.format("18_6", "Version/18.6"), True, False),
    "ipad-26": (MAC.format("Version/26.0"), True, False),
    "mac-18.3": (MAC.format("Version/18.3"), False, False),
}
"""Each device's user agent, whether it has a touch screen, and whether it has the bug."""
RECORD_GC_MODULES = """globalThis.gcExports = [];
const record = (module) => {
    const names = WebAssembly.Module.exports(module).map(({ name }) => name);
    const found = names.filter((name) => /JsvError_Check|trampoline_call/.test(name));
    if (names.length < 5) gcExports.push(...found);
    return module;
};
const { compile } = WebAssembly;
WebAssembly.compile = (bytes) => compile(bytes).then(record);
WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, [b]) => record(new Module(b)) });"""


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.sample("iphone-18.3")
def test_wasm_gc_is_disabled_only_on_affected_devices(open_page, site_url, device):
    user_agent, has_touch, has_bug = DEVICES[device]
    session = open_page(
        f"{site_url}/scenes/naive-slope.html?seed=5",
        setup=inject_script(RECORD_GC_MODULES),
        user_agent=user_agent,
        has_touch=has_touch,
    )
    scene = session.get_scene().wait_for_selector("[data-state=live], [data-state=error]")
    expected = dict(SIMULATIONS["naive-slope"].run({"seed": 5}).readouts)
    assert scene.wait_until_idle().readouts == pytest.approx(expected, abs=1e-6)
    compiled = session.page.workers[0].evaluate("gcExports")
    assert compiled == ([] if has_bug else ["JsvError_Check", "trampoline_call"])
