// The board's behaviour. The server renders every page; this sends the forms, and
// patches in a fresh page without touching what the user has typed or selected.

/** @typedef {{message?: string, error?: string, undo?: string}} Outcome */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((e) => (e instanceof type ? [e] : []));
}

const [toast] = all("#toast", HTMLElement);
const [undoButton] = all("#toast [name=undo]", HTMLButtonElement);
const [offline] = all("#offline", HTMLElement);

/**
 * Makes a node like its fresh twin. A control keeps its value, which is no attribute.
 * @param {Node} node
 * @param {Node} fresh
 */
function patch(node, fresh) {
  if (!(node instanceof Element && fresh instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.isEqualNode(fresh)) return;
  const chosen = node instanceof HTMLSelectElement ? node.value : null;
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open" && name !== "aria-busy") node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, fresh);
  // With its choice gone it has none, rather than another that the user did not make.
  if (node instanceof HTMLSelectElement && chosen !== null) node.value = chosen;
}

/**
 * Pairs children by id, and the rest by kind and order.
 * @param {Element} parent
 * @param {Element} fresh
 */
function patchChildren(parent, fresh) {
  /** @param {Node} n */
  const keyOf = (n) => n.nodeName + (n instanceof Element ? `#${n.getAttribute("id")}.${n.getAttribute("name")}` : "");
  /** @type {Map<string, ChildNode[]>} */
  const unpaired = new Map();
  for (const child of parent.childNodes) {
    const like = unpaired.get(keyOf(child));
    if (like) like.push(child);
    else unpaired.set(keyOf(child), [child]);
  }
  const wanted = [...fresh.childNodes].map((twin) => {
    const child = unpaired.get(keyOf(twin))?.shift();
    if (child) patch(child, twin);
    return child ?? twin;
  });
  for (const gone of [...unpaired.values()].flat()) gone.remove();
  // Moving an element would take the focus from it, so the others move around that one.
  const anchor = wanted.find((n) => n.contains(document.activeElement));
  let at = parent.firstChild;
  for (const child of wanted) {
    if (child === at || child === anchor) at = child.nextSibling;
    else parent.insertBefore(child, at);
  }
}

let latestFetch = 0;

/** Fetches this address again. An answer that a later one has overtaken is dropped. */
async function refresh() {
  const mine = ++latestFetch;
  const page = await fetch(location.href)
    .then((response) => response.text())
    .catch(() => "");
  if (mine !== latestFetch) return;
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("frame");
  offline.hidden = fresh !== null;
  if (!fresh) return;
  const hadFocus = document.activeElement !== document.body;
  patch(all("#frame", HTMLElement)[0], fresh);
  showSelection();
  if (hadFocus && document.activeElement === document.body) all("main", HTMLElement)[0].focus({ preventScroll: true });
}

/** Follows the stores while the page is seen: a browser allows only a few streams to one server. */
function follow() {
  /** @type {EventSource | undefined} */
  let stream;
  let waiting = Promise.resolve();
  let queued = false;
  const connect = () => {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource("/events");
    stream.onerror = () => void refresh();
    stream.onmessage = () => {
      if (queued) return;
      queued = true;
      waiting = waiting.then(() => {
        queued = false;
        return refresh();
      });
    };
  };
  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", () => stream?.close());
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}

/** @type {(() => void) | undefined} */
let undo;
let toastTimer = 0;

/**
 * Sends an action, and tells how it went.
 * @param {string} address
 * @param {URLSearchParams} body
 * @returns {Promise<boolean>} whether it was done
 */
async function act(address, body) {
  /** @type {Outcome} */
  const outcome = await fetch(address, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: "The server did not take this. Run base serve, and open its link." }));
  const id = outcome.undo;
  undo = id ? () => void act(address, new URLSearchParams({ verb: "undo", undo: id })).then(refresh) : undefined;
  toast.hidden = false;
  undoButton.hidden = !undo;
  toast.classList.toggle("bad", Boolean(outcome.error));
  toast.children[0].textContent = outcome.error ?? outcome.message ?? "";
  clearTimeout(toastTimer);
  if (!undo && !outcome.error) toastTimer = setTimeout(() => (toast.hidden = true), 5000);
  return !outcome.error;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 */
function fieldsOf(form, submitter) {
  return new URLSearchParams([...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]).filter(([, value]) => value));
}

/**
 * Puts the filters in the address. Typing adds one step to the history, not one for each key.
 * @param {HTMLFormElement} form
 * @param {boolean} typing
 */
function filter(form, typing) {
  const address = new URL(`?${fieldsOf(form)}`.replace(/\?$/, ""), form.action);
  if (address.href === location.href) return;
  history[typing && history.state === "typing" ? "replaceState" : "pushState"](typing ? "typing" : null, "", address);
  void refresh();
}

function showSelection() {
  const boxes = all("[form=many]", HTMLInputElement);
  const selected = boxes.filter((box) => box.checked).length;
  for (const every of all("#every", HTMLInputElement)) {
    every.checked = selected === boxes.length;
    every.indeterminate = selected > 0 && !every.checked;
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  if (form.matches(".filters")) {
    event.preventDefault();
    filter(form, false);
  } else if (form.method === "post") {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    if (await act(form.action, fieldsOf(form, event.submitter ?? form.querySelector("button")))) form.reset();
    form.ariaBusy = null;
    await refresh();
  }
});

let typingTimer = 0;

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const form = target.form;
  if (target.id === "every" && target instanceof HTMLInputElement) {
    for (const box of all("[form=many]", HTMLInputElement)) box.checked = target.checked;
  } else if (form?.matches(".filters")) {
    const typing = target.type === "search";
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => filter(form, typing), typing ? 150 : 0);
  }
  showSelection();
});

addEventListener("popstate", async () => {
  await refresh();
  for (const form of all(".filters", HTMLFormElement)) form.reset();
});

toast.addEventListener("click", ({ target }) => {
  if (target === undoButton) undo?.();
  else if (target instanceof HTMLButtonElement) toast.hidden = true;
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const command = event.ctrlKey || event.metaKey;
  if (target instanceof HTMLTextAreaElement && key === "Enter" && command) {
    target.form?.requestSubmit();
  } else if (key === "Escape") {
    toast.hidden = true;
    for (const menu of all("#places", HTMLDetailsElement)) menu.open = false;
  } else if (command || event.altKey || (target instanceof Element && target.matches("textarea, select, input:not([type=checkbox])"))) {
    return;
  } else if (key === "/") {
    event.preventDefault();
    all("#find", HTMLInputElement)[0]?.select();
  } else if (key === "u" && !toast.hidden) {
    undo?.();
  }
});

// A query's error has the caret put on it.
for (const editor of all("textarea[data-line]", HTMLTextAreaElement)) {
  const above = editor.value.split("\n").slice(0, Number(editor.dataset.line) - 1);
  const at = [...above, editor.dataset.before].join("\n").length;
  editor.focus();
  editor.setSelectionRange(at, at);
}
if ("live" in document.body.dataset) follow();
