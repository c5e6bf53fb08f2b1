// Describing a page as data, and changing only what differs, so that a live update never costs
// the user their focus or what they have typed. Strings become text nodes, never markup.

/** `h("p.note.small", {hidden}, ...children)`. The attributes may be left out. */
export function h(selector, ...children) {
  const plain = children[0]?.constructor === Object && !children[0].tag;
  const attributes = plain ? children.shift() : {};
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, ...[attributes.class].flat()].filter(Boolean).join(" ");
  return { tag: tag || "div", attributes: { ...attributes, class: names || null }, children };
}

const drawn = new WeakMap();
const isNothing = (child) => child == null || child === false || child === "";

export function render(parent, ...children) {
  const wanted = children.flat(Infinity);
  wanted.forEach((child, at) => {
    const old = parent.childNodes[at];
    // Nothing still takes a place, so that what follows it keeps its element.
    const node = child?.tag ? element(old, child) : text(old, isNothing(child) ? "" : `${child}`);
    if (node !== old) old ? old.replaceWith(node) : parent.append(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function text(old, words) {
  if (old?.nodeType !== Node.TEXT_NODE) return new Text(words);
  if (old.data !== words) old.data = words;
  return old;
}

function element(old, { tag, attributes, children }) {
  const kept = old?.localName === tag && drawn.get(old)?.key === attributes.key;
  const node = kept ? old : document.createElement(tag);
  const before = drawn.get(node) ?? {};
  if (!tag.includes("-")) render(node, children); // A custom element draws its own.
  for (const name of Object.keys({ ...before, ...attributes })) {
    if (attributes[name] !== before[name]) set(node, name, attributes[name]);
  }
  drawn.set(node, attributes);
  return node;
}

function set(node, name, value) {
  if (name === "key") return;
  if (name.startsWith("on") || name === "value" || name === "checked") node[name] = value ?? "";
  else if (name.startsWith("--")) node.style.setProperty(name, value);
  else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
  else if (value == null || value === false) node.removeAttribute(name);
  else node.setAttribute(name, value === true ? "" : value);
}
