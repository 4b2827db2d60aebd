"use strict";
// The page's scripts are joined into one. Text from a run only ever becomes a text node.
const byId = (id) => document.getElementById(id);
const { runs, samples, results, prompts, meanings, outcomes, wrong, differences, subsets } = JSON.parse(byId("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}
const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function button(label, sign, action) {
  const attributes = { class: "icon", type: "button", "aria-label": label, title: label };
  return h("button", { ...attributes, disabled: !action && "", onclick: action || null }, sign);
}
