"use strict";

const byId = (id) => document.getElementById(id);

// Strings among the children become text, never markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// fold sets out a notice: its first line, and the rest on request. Quoted lines get a block of their own.
function fold(notice) {
  const [first, ...rest] = notice.split("\n");
  if (!rest.length) return make("p", {}, first);
  const parts = rest.join("\n").split(/((?:^ {2}\| .*\n?)+)/m).map((part, i) => (i % 2 ? make("code", {}, part) : part));
  return make("details", { className: "fold" }, make("summary", {}, first), make("p", { className: "lines" }, ...parts));
}

const listItems = (texts) => texts.map((text) => make("li", {}, text));
const waiting = (text) => make("p", { className: "progress note", role: "status" }, make("progress", { ariaLabel: "Working" }), text);

function draw(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// fill is replaceChildren that keeps every element it can, and with it the focus, scrolling and what is unfolded.
// Handlers belong on the parent. What is no node is left out.
function fill(parent, ...fresh) {
  const keyOf = (node) => `${node.nodeName} ${node.id || (node.dataset?.key ?? "")}`;
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const wanted = fresh.filter(Boolean).map((node) => patch(spare.get(keyOf(node))?.shift(), node));
  spare.forEach((nodes) => nodes.forEach((node) => node.remove()));
  let at = parent.firstChild;
  for (const node of wanted) {
    const mustStay = node instanceof Element && (!node.dataset.key || node.contains(document.activeElement));
    const liesAhead = at && node.parentNode === parent && mustStay && at.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (node === at || liesAhead) at = node.nextSibling;
    else parent.insertBefore(node, at);
  }
}

function patch(old, fresh) {
  if (!old || old.isEqualNode(fresh)) return old ?? fresh;
  if (!(old instanceof Element)) return Object.assign(old, { data: fresh.data });
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = fresh.style.cssText; // the page's policy forbids the attribute
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  fill(old, ...fresh.childNodes);
  return old;
}

// ask gives up after some seconds. Its error has a status if the server has refused.
async function ask(path, options = {}, seconds = 180) {
  const silence = () => { throw new Error("the server does not answer"); };
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(1000 * seconds) }).catch(silence);
  const body = await response.json().catch(() => (response.ok ? silence() : {}));
  if (!response.ok) throw Object.assign(new Error(body.error ?? `the server answers ${response.status}`), { status: response.status });
  return body;
}

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (text.endsWith("?") ? "" : ".");
const isDark = () => (document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";

// A mail program may show the page with no storage at all.
function withStorage(use) {
  try {
    return use(localStorage, sessionStorage);
  } catch {}
}

withStorage(({ theme }) => theme && (document.documentElement.dataset.theme = theme));
byId("theme").onclick = () => {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  withStorage((storage) => (storage.theme = document.documentElement.dataset.theme));
  dispatchEvent(new Event("themechange"));
};
matchMedia("(prefers-color-scheme: dark)").onchange = () => dispatchEvent(new Event("themechange"));
