// Sends forms without leaving the page, and gives elements with data-key their key.
// Everything waits in one queue, so keys that are typed ahead act on the right answer.
const IDLE_MINUTES = 15; // after which an open answer is left to other markers
const HEADERS = { "X-Requested-With": "site.js" };
const main = () => document.querySelector("main");
let queue = Promise.resolve();
let failures = 0;
let waiting = 0;
let lastUsed = Date.now();
let shownPath = location.pathname;
let isRefreshing = false;
let timer;

// What was queued behind a failure is dropped, since it counted on success.
function enqueue(step) {
  const failuresBefore = failures;
  waiting += 1;
  queue = queue
    .then(() => failures === failuresBefore && step())
    .catch((error) => {
      failures += 1;
      const unreachable = "The site did not answer, so that was not saved. Is it still running?";
      document.getElementById("notice").replaceChildren();
      document.getElementById("failure").textContent = error instanceof Refusal ? error.message : unreachable;
    })
    .finally(() => {
      waiting -= 1;
      refreshLater();
    });
}

class Refusal extends Error {}

async function ask(address, options) {
  const response = await fetch(address, { headers: HEADERS, ...options });
  if (response.ok) return response;
  throw Object.assign(new Refusal(await response.text()), { response });
}

async function show(response, { quietly = false, sent = null } = {}) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const isElsewhere = new URL(response.url).pathname !== location.pathname;
  if (sent) sent.reset();
  if (isElsewhere) history.pushState(null, "", response.url);
  else if (!quietly) history.replaceState(null, "", response.url + location.hash);
  shownPath = location.pathname;
  document.title = page.title;
  for (const id of ["top", "content", ...(quietly ? [] : ["notice", "failure"])]) {
    update(document.getElementById(id), page.getElementById(id));
  }
  if (isElsewhere) scrollTo(0, 0);
}

// Changes only what differs, so that focus, open folds and half-typed forms stay as they are.
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  if (old.matches("form[method=post]") && isEdited(old)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const key = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const unused = {};
  for (const child of old.childNodes) (unused[key(child)] ??= []).push(child);
  const children = [...fresh.childNodes].map((child) => {
    const twin = unused[key(child)]?.shift();
    if (twin) update(twin, child);
    return twin ?? child;
  });
  for (const child of Object.values(unused).flat()) child.remove();
  // Moving an element would take the focus from it, so text makes way instead.
  for (const child of children) if (child.parentNode === old && child.nodeType !== Node.ELEMENT_NODE) child.remove();
  children.forEach((child, at) => {
    if (old.childNodes[at] !== child) old.insertBefore(child, old.childNodes[at] ?? null);
  });
}

function isEdited(form) {
  return [...form.querySelectorAll("input, textarea")].some((field) => field.value !== field.defaultValue);
}

async function send(form, button) {
  if (!form.isConnected || (form.matches(".saves-itself") && !isEdited(form))) return;
  const busy = form.enctype === "multipart/form-data" ? form : null;
  busy?.setAttribute("aria-busy", "true");
  try {
    const body = new FormData(form, button?.isConnected ? button : null);
    const response = await ask(form.getAttribute("action"), { method: "POST", body });
    const isTypedIn = form.matches(".saves-itself") && form.contains(document.activeElement);
    await show(response, { sent: isTypedIn ? null : form });
    // One's own last change is no reason to refuse what is being typed.
    for (const each of document.querySelectorAll(".saves-itself")) {
      each.elements.seen.value = document.querySelector("#name [name=seen]").value;
    }
    form.closest(".act, .menu, .folds details")?.removeAttribute("open");
    if (busy) scrollTo(0, 0);
  } catch (error) {
    if (error.response?.status === 409) {
      // Show what the other person did. Sending it again is then a choice.
      form.elements.seen.value = error.response.headers.get("X-Seen");
      await refresh();
    }
    throw error;
  } finally {
    busy?.removeAttribute("aria-busy");
  }
}

async function press(element) {
  if (!element || element.disabled) return;
  await saveTyped();
  if (element.form) return send(element.form, element);
  return show(await ask(element.href));
}

// A comment that could not be saved must not be left behind.
async function saveTyped() {
  for (const form of document.querySelectorAll(".saves-itself")) {
    if (!form.contains(document.activeElement) || !document.hasFocus()) await send(form);
  }
}

async function refresh() {
  await show(await ask(location.href), { quietly: true });
}

function refreshLater() {
  clearTimeout(timer);
  const seconds = Math.min(...[...document.querySelectorAll("[data-refresh]")].map((each) => each.dataset.refresh));
  if (seconds === Infinity) return;
  timer = setTimeout(() => {
    const isAway = "marking" in main().dataset && Date.now() - lastUsed > IDLE_MINUTES * 60_000;
    if (waiting || isAway) return refreshLater();
    // If the site is being restarted, the next try will do.
    isRefreshing = true;
    enqueue(() => refresh().catch(() => {}).finally(() => (isRefreshing = false)));
  }, seconds * 1000);
}

async function save(link) {
  link.setAttribute("aria-busy", "true");
  try {
    const response = await ask(link.href);
    const download = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"))[1];
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download }).click();
  } finally {
    link.removeAttribute("aria-busy");
  }
}

addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.matches(".saves-itself")) document.activeElement.blur();
  else if (form.method === "post") enqueue(() => saveTyped().then(() => send(form, event.submitter)));
  else enqueue(() => document.querySelector("tbody a")?.click());
});

addEventListener("focusout", ({ target: { form } }) => {
  if (form?.matches(".saves-itself") && isEdited(form)) enqueue(saveTyped);
});

addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-live]")) return;
  const address = () => `?${new URLSearchParams(new FormData(form))}`;
  enqueue(async () => address() !== location.search && show(await ask(address())));
});

addEventListener("click", (event) => {
  // By the second half of a double click, the next student's row may have moved under the pointer.
  if (event.detail > 1 && event.target.closest(".rows button")) event.preventDefault();
  const link = event.target.closest("[data-swap], [data-file]");
  if (event.target.closest("[data-dismiss], #failure")) dismiss();
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  enqueue(() => (link.matches("[data-file]") ? save(link) : press(link)));
});

addEventListener("keydown", (event) => {
  lastUsed = Date.now();
  const field = event.target.closest("input, textarea, select");
  if (event.key === "Escape") return field ? field.blur() : dismiss();
  if (field || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const find = () => document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!find()) return;
  event.preventDefault();
  if (!find().matches("input, textarea")) enqueue(() => press(find()));
  else if (waiting) typeAhead(find);
  else find().focus();
});

// The field may be about to give way to the next answer's. A stand-in keeps what is typed meanwhile.
function typeAhead(find) {
  const standIn = Object.assign(document.createElement("textarea"), { className: "stand-in", tabIndex: -1 });
  document.body.append(standIn);
  standIn.focus();
  enqueue(() => {
    const field = find();
    if (field?.matches("textarea")) field.value += standIn.value;
    else if (field && standIn.value) field.value = standIn.value.trim();
    if (document.activeElement === standIn) field?.focus();
    standIn.remove();
    return saveTyped();
  });
}

function dismiss() {
  for (const id of ["notice", "failure"]) document.getElementById(id).replaceChildren();
}

addEventListener("toggle", ({ target }) => {
  if (target.open && target.matches(".folds details, .menu")) target.querySelector("input:not([type=hidden]), textarea, select")?.focus();
}, true);

for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    const zone = event.target.closest?.(".drop");
    if (!zone) return;
    event.preventDefault();
    zone.classList.toggle("over", kind === "dragover");
    if (kind === "drop") zone.control.files = event.dataTransfer.files;
  });
}

addEventListener("pointerdown", () => (lastUsed = Date.now()));
addEventListener("popstate", () => {
  if (location.pathname !== shownPath) location.reload();
});
addEventListener("beforeunload", (event) => {
  const unsaved = [...document.querySelectorAll(".saves-itself")].some(isEdited);
  if (unsaved || (waiting > isRefreshing && "marking" in main().dataset)) event.preventDefault();
});
refreshLater();
