// Changes the page into new HTML from the server. Elements that stay are not replaced, so the focus,
// a click that has begun and a half-typed word all outlast an update.

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export function morphChildren(old, next) {
  const wanted = new Set([...next.children].map((one) => one.id));
  const named = new Map();
  for (const one of [...old.children].filter((child) => child.id)) {
    if (wanted.has(one.id)) named.set(one.id, one);
    else one.remove();
  }
  let cursor = old.firstChild;
  for (const child of [...next.childNodes]) {
    const isAlike = cursor && !cursor.id && cursor.nodeName === child.nodeName;
    const match = child.id ? named.get(child.id) : isAlike ? cursor : null;
    // Moving an element would take its focus, so what lies before it makes way.
    while (match && cursor !== match && !cursor.id) cursor = removeAndGoOn(cursor);
    if (match && match === cursor) cursor = cursor.nextSibling;
    else old.insertBefore(match ?? child, cursor);
    if (match) morph(match, child);
  }
  while (cursor) cursor = removeAndGoOn(cursor);
}

function removeAndGoOn(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

// What an element with `data-own` holds is the scripts' own.
export function morph(old, next) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = next.nodeValue;
    return;
  }
  if ("own" in old.dataset) return;
  const isBeingTyped = old === document.activeElement && old.value !== old.defaultValue;
  const { value } = next;
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value: own } of next.attributes) {
    if (name !== "open" && old.getAttribute(name) !== own) old.setAttribute(name, own);
  }
  morphChildren(old, next);
  if (old.matches("select") || (old.matches("input") && !isBeingTyped)) old.value = value;
}
