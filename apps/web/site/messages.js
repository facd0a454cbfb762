// What the page tells the user: a list in the panel, and a notice in place of the picture.
import { find, make } from "./dom.js";

/** @param {unknown} error */
export function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}

/**
 * @param {"li" | "p"} tag
 * @param {"error" | "warning"} kind
 * @param {string} text
 */
export function makeMessage(tag, kind, text) {
    const heading = make("strong", {}, kind === "error" ? "Error: " : "Warning: ");
    return make(tag, { className: kind }, heading, text);
}

/**
 * @param {"error" | "warning"} kind
 * @param {string} text
 */
export function addMessage(kind, text) {
    const list = find("messages");
    list.append(makeMessage("li", kind, text));
    list.scrollIntoView({ block: "nearest" });
}

/** An error is about the last thing that was tried. A warning holds while its model is open. */
export function clearErrors() {
    for (const error of find("messages").querySelectorAll(".error")) error.remove();
}

/** @param {string} words of warnings that hold no longer */
export function withdrawWarnings(words) {
    for (const warning of find("messages").querySelectorAll(".warning"))
        if (warning.textContent?.includes(words)) warning.remove();
}

export function clearMessages() {
    find("messages").replaceChildren();
}

/**
 * @param {string} title
 * @param {...(string | Node)} paragraphs
 */
export function showNotice(title, ...paragraphs) {
    const notice = find("notice");
    notice.replaceChildren(make("h2", {}, title), ...paragraphs.map((text) => make("p", {}, text)));
    notice.hidden = false;
}

export function hideNotice() {
    find("notice").hidden = true;
}
