// Builds elements. Text only ever goes in as text, so a player's name can never become markup.

/** @import { Child, Choice, Properties } from "./types.js" */

/**
 * @template {Element} Made
 * @param {Made} node
 * @param {Properties} properties
 * @param {Child} children
 */
function filled(node, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, String(value));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : String(value));
  }
  node.append(...flattened(children));
  return node;
}

/** @type {(child: Child) => (Node | string)[]} */
const flattened = (child) => {
  if (Array.isArray(child)) return child.flatMap(flattened);
  if (typeof child === "number") return [String(child)];
  return child ? [child] : [];
};

/** @param {string} id of an element in index.html */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Event} event on an input */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** @param {Event} event on a number field, which may be empty */
export const numberIn = (event) => (inputOf(event).value === "" ? undefined : inputOf(event).valueAsNumber);

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: Properties, ...children: Child[]) => HTMLElementTagNameMap[Tag]} */
export const h = (tag, properties = {}, ...children) => filled(document.createElement(tag), properties, children);

/** @type {(tag: string, properties?: Properties, ...children: Child[]) => SVGElement} */
export const svg = (tag, properties = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

/** @type {(key: string, onclick: () => void, properties: Properties, ...children: Child[]) => HTMLElement} */
export const button = (key, onclick, properties, ...children) =>
  h("button", { type: "button", "data-key": key, onclick, ...properties }, children);

/** @type {(title: string | null, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);

/**
 * A labelled row of one-tap answers. To tap the chosen one takes it back.
 * @template Value
 * @param {string} key
 * @param {string} title
 * @param {Choice<Value>[]} options
 * @param {unknown} chosen
 * @param {(value: Value | undefined) => void} onpick
 */
export function choices(key, title, options, chosen, onpick, asked = false) {
  /** @param {Choice<Value>} choice */
  const option = ({ value, label, note, name }) =>
    button(
      `${key}-${value}`,
      () => onpick(value === chosen ? undefined : value),
      { "aria-pressed": value === chosen, "aria-label": name, class: name && "with-tile" },
      label,
      note && h("small", {}, note),
    );
  return h(
    "fieldset",
    { class: asked ? "choices asked" : "choices", "data-testid": asked ? `question-${key}` : null },
    h("legend", {}, title),
    h("div", { class: "row" }, options.map(option)),
  );
}

/**
 * @template Value
 * @param {string} key
 * @param {Choice<Value>[]} options
 * @param {unknown} chosen
 * @param {(value: Value) => void} onpick
 */
export function select(key, options, chosen, onpick) {
  const drawn = options.map(({ value, label }) => h("option", { value: String(value), selected: value === chosen }, label));
  const node = h("select", { "data-key": key }, drawn);
  node.addEventListener("change", () => onpick(options[node.selectedIndex].value));
  return node;
}

/** @type {(label: string, control: Element) => HTMLElement} */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @type {EventTarget | null} */
let halfTyped = null; // the input whose text has not been committed
addEventListener("input", ({ target }) => (halfTyped = target));
addEventListener("change", () => (halfTyped = null), { capture: true });

/** @type {(node: Element, root: Element) => Element[]} */
const ancestry = (node, root) => (node === root ? [] : [...ancestry(/** @type {Element} */ (node.parentElement), root), node]);

/**
 * Replaces everything round the `kept` nodes, each inside the last, with what lies round their `twins`.
 * @param {Element[]} kept
 * @param {Element[]} twins
 */
function replaceAround(kept, twins) {
  kept.forEach((node, depth) => {
    const twin = twins[depth];
    while (node.previousSibling) node.previousSibling.remove();
    while (node.nextSibling) node.nextSibling.remove();
    const siblings = [...(twin.parentNode?.childNodes ?? [])];
    node.before(...siblings.slice(0, siblings.indexOf(twin)));
    node.after(...siblings.slice(siblings.indexOf(twin) + 1));
  });
}

/**
 * Replaces a node's content, and keeps the keyboard's focus. A text field with the focus is never replaced:
 * a copy would lose the caret, and would not report text that was typed before it was made.
 * @param {Element} node
 * @param {Child[]} children
 */
export function redraw(node, ...children) {
  const fresh = h("div", {}, h("div", { class: "stack" }, children));
  const active = node.contains(document.activeElement) ? document.activeElement : null;
  const key = active?.getAttribute("data-key");
  const twin = key && fresh.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (active instanceof HTMLInputElement && twin instanceof HTMLInputElement && active.type !== "checkbox") {
    if (active !== halfTyped && active.value !== twin.value) active.value = twin.value;
    replaceAround(ancestry(active, node), ancestry(twin, fresh));
  } else {
    node.replaceChildren(...fresh.childNodes);
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  }
}
