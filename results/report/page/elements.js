// Building the document. Strings become text nodes, so nothing from the database can be markup.

const data = JSON.parse(document.getElementById("data").textContent);

// `name` may carry classes, as in "td.number". An attribute named "on..." is a listener.
function build(namespace, name, attributes, children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS(namespace, tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else element.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity))
    if (child || child === 0) element.append(child);
  return element;
}

const html = (name, attributes, ...children) =>
  build("http://www.w3.org/1999/xhtml", name, attributes, children);
const svg = (name, attributes, ...children) =>
  build("http://www.w3.org/2000/svg", name, attributes, children);

const muted = (text) => html("p.muted", {}, text);
const badge = (state) => html("span", {class: `badge ${state}`}, state);
const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
const distinct = (values) => [...new Set(values)].filter(Boolean).sort();
const whole = (number) => number?.toLocaleString("en", {maximumFractionDigits: 0});
const brief = (number) =>
  number.toLocaleString("en", {notation: "compact", maximumSignificantDigits: 3});
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const minute = (time) => time?.slice(0, 16);

// A column has a `title`, a function `show` from a row to its content, and may have a `style`.
function cell(tag, column, ...content) {
  return html(tag, {class: column.style ?? ""}, content);
}

function table(columns, rows) {
  const line = (row) => html("tr", {}, columns.map((c) => cell("td", c, c.show(row))));
  return html("div.scroll", {}, html("table", {},
    html("thead", {}, html("tr", {}, columns.map((c) => cell("th", c, c.title)))),
    html("tbody", {}, rows.map(line))));
}

// A page that is served without TLS has no clipboard. There the text is left selected.
function copyable(text) {
  const block = html("pre", {}, text);
  async function copy({target}) {
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected";
    }
  }
  return html("div.copyable", {}, block, html("button", {onclick: copy}, "Copy"));
}

