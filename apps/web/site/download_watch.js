// Explains a page whose modules did not arrive. It is a plain script that imports nothing, so that
// it does not fail with them.
addEventListener(
    "error",
    ({ target }) => {
        if (target instanceof HTMLScriptElement || target === window)
            document.documentElement.classList.add("stuck");
    },
    { capture: true },
);
