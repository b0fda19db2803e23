// Builds elements, and patches them into the page. Text only ever goes in as text, so a name cannot become markup.

/** @import { Child, Properties } from "./types.js" */

/** @type {WeakMap<Element, Record<string, EventListener>>} */
const handlers = new WeakMap();

/** @param {Event} event */
const dispatch = (event) => handlers.get(/** @type {Element} */ (event.currentTarget))?.[event.type]?.(event);

/** @type {(node: Element, byType?: Record<string, EventListener>) => void} */
function listen(node, byType = {}) {
  handlers.set(node, byType);
  for (const type in byType) node.addEventListener(type, dispatch);
}

/**
 * @template {Element} Made
 * @param {Made} node
 * @param {Properties} properties
 * @param {Child} children
 */
function filled(node, properties, children) {
  /** @type {Record<string, EventListener>} */
  const byType = {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) byType[name.slice(2)] = /** @type {EventListener} */ (value);
    else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, String(value));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : String(value));
  }
  listen(node, byType);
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

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: Properties, ...children: Child[]) => HTMLElementTagNameMap[Tag]} */
export const h = (tag, properties = {}, ...children) => filled(document.createElement(tag), properties, children);

/** @type {(tag: string, properties?: Properties, ...children: Child[]) => SVGElement} */
export const svg = (tag, properties = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

/** @type {(key: string, onclick: () => unknown, properties: Properties, ...children: Child[]) => HTMLElement} */
export const button = (key, onclick, properties, ...children) =>
  h("button", { type: "button", "data-key": key, onclick, ...properties }, children);

/** @type {(part: string, title: Child, ...children: Child[]) => HTMLElement} */
export const card = (part, title, ...children) => h("section", { class: "card", "data-part": part }, title && h("h2", {}, title), children);

/** @type {(...children: Child[]) => HTMLElement} */
export const row = (...children) => h("div", { class: "row" }, children);

/** @type {(...children: Child[]) => HTMLElement} */
export const hint = (...children) => h("p", { class: "hint" }, children);

/** @param {Node} node */
const identity = (node) =>
  node instanceof Element ? `${node.tagName} ${node.getAttribute("data-key") ?? node.getAttribute("data-part") ?? ""}` : node.nodeName;

/** @type {(node: Element, fresh: Element) => void} */
function update(node, fresh) {
  if (node instanceof HTMLDetailsElement) fresh.toggleAttribute("open", node.open);
  for (const { name } of [...node.attributes]) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  listen(node, handlers.get(fresh));
  const value = "value" in fresh && fresh.matches("input:not([type=file]), select, textarea") ? fresh.value : undefined;
  patchChildren(node, [...fresh.childNodes]);
  if (value !== undefined && "value" in node && node.value !== value) node.value = value;
}

/** @type {(parent: Element, wanted: Node[]) => void} */
function patchChildren(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) spare.get(identity(node))?.push(node) ?? spare.set(identity(node), [node]);
  const twins = wanted.map((fresh) => spare.get(identity(fresh))?.shift());
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  wanted.forEach((fresh, place) => {
    const node = twins[place] ?? fresh;
    // To move a node would take its focus away, so the others move round it.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (node instanceof Element && node !== fresh) update(node, /** @type {Element} */ (fresh));
    else if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
  });
}

/**
 * Changes only what differs, so a field keeps its focus and caret, and a press still lands on its button.
 * Nodes are matched by `data-key` or `data-part`, and otherwise by their order.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export const patch = (parent, ...children) => patchChildren(parent, [...h("div", {}, children).childNodes]);
