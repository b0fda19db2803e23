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

let halfTyped = null; // the input whose text has not been committed
addEventListener("input", ({ target }) => (halfTyped = target));
addEventListener("change", () => (halfTyped = null), { capture: true });

const ancestry = (node, root) => (node === root ? [] : [...ancestry(node.parentElement, root), node]);

/** Replaces everything round the `kept` nodes, each inside the last, with what lies round their `twins`. */
function replaceAround(kept, twins) {
  kept.forEach((node, depth) => {
    const siblings = [...twins[depth].parentNode.childNodes];
    const place = siblings.indexOf(twins[depth]);
    for (const other of [...node.parentNode.childNodes]) if (other !== node) other.remove();
    node.before(...siblings.slice(0, place));
    node.after(...siblings.slice(place + 1));
  });
}

/**
 * Replaces a node's content, and keeps the keyboard's focus. A text field with the focus is never replaced:
 * a copy would lose the caret, and would not report text that was typed before it was made.
 */
export function redraw(node, ...children) {
  const fresh = h("div", {}, h("div", { class: "stack" }, children));
  const active = node.contains(document.activeElement) ? document.activeElement : null;
  const twin = active?.dataset.key && fresh.querySelector(`[data-key="${CSS.escape(active.dataset.key)}"]`);
  if (twin && active.matches("input:not([type=checkbox])")) {
    if (active !== halfTyped && active.value !== twin.value) active.value = twin.value;
    replaceAround(ancestry(active, node), ancestry(twin, fresh));
  } else {
    node.replaceChildren(...fresh.childNodes);
    if (twin) twin.focus({ preventScroll: true });
  }
}
