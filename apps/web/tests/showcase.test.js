import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./support/browser.js";
import { eventually, share } from "./support/pictures.js";

const isLampLit = (red, green, blue) => red > 100 && red > blue;

test("the showcase's slider puts its lanterns out", async () => {
    const page = await open("", { width: 96, height: 54 });
    const count = page.locator("#controls output").first();
    assert.equal(await count.textContent(), "4,096");
    const lit = await eventually(page, (shown) => assert.ok(share(shown, isLampLit) > 0.15));
    await page.getByRole("slider", { name: "Lights" }).press("Home");
    assert.equal(await count.textContent(), "1");
    await eventually(page, (shown) =>
        assert.ok(share(shown, isLampLit) < share(lit, isLampLit) / 3),
    );
    await page.finish();
});
