// Builds elements. Text only ever goes in as text, so a player's name can never become markup.

function filled(node, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(9).filter((child) => child || child === 0));
  return node;
}

export const h = (tag, properties = {}, ...children) => filled(document.createElement(tag), properties, children);

export const svg = (tag, properties = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

export const button = (key, onclick, properties, ...children) =>
  h("button", { type: "button", "data-key": key, onclick, ...properties }, children);

export const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);

/** A labelled row of one-tap answers. Each option has a `value` and a `label`, and perhaps a `note`. */
export function choices(key, title, options, chosen, onpick, asked = false) {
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

export function select(key, options, chosen, onpick) {
  return h(
    "select",
    { "data-key": key, onchange: (event) => onpick(options[event.target.selectedIndex].value) },
    options.map(({ value, label }) => h("option", { value: String(value), selected: value === chosen }, label)),
  );
}

export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** Replaces a node's content, and keeps the keyboard's focus and any half-typed text. */
export function redraw(node, ...children) {
  const active = node.contains(document.activeElement) ? document.activeElement : null;
  node.replaceChildren(h("div", { class: "stack" }, children));
  const again = active?.dataset.key && node.querySelector(`[data-key="${CSS.escape(active.dataset.key)}"]`);
  if (again && active.matches("input:not([type=checkbox])")) again.value = active.value;
  if (again) again.focus({ preventScroll: true });
}
