// Builds and updates elements. A text only ever becomes a text node, so it cannot become markup.

const HANDLERS = ['onclick', 'onchange', 'onsubmit'];

/** Makes an HTML element. Attributes and children that are null, undefined or false are left out. */
export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** Makes an SVG element, in the same way as h. */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) {
      element[name] = value;
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.append(...children.flat(Infinity).filter(isPresent));
  return element;
}

function isPresent(value) {
  return value != null && value !== false;
}

/**
 * Gives a parent new content, and keeps each node that is still right, so that a refresh disturbs
 * neither the focus nor a selection nor what is being typed. An element with a data-id is only ever
 * reused for that id.
 */
export function update(parent, ...content) {
  const focused = document.activeElement;
  mergeChildren(parent, h('div', {}, content));
  if (focused?.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

function mergeChildren(parent, model) {
  const unused = [...parent.childNodes];
  const children = [...model.childNodes].map((wanted) => {
    const index = unused.findIndex((node) => isSameKind(node, wanted));
    return index < 0 ? wanted : merge(unused.splice(index, 1)[0], wanted);
  });
  unused.forEach((node) => node.remove());
  children.forEach((child, index) => {
    if (parent.childNodes[index] !== child) {
      parent.insertBefore(child, parent.childNodes[index] ?? null);
    }
  });
}

function isSameKind(one, other) {
  return one.nodeName === other.nodeName && one.dataset?.id === other.dataset?.id;
}

function merge(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return node;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  for (const name of HANDLERS) node[name] = wanted[name];
  mergeChildren(node, wanted);
  return node;
}
