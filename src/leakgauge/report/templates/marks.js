"use strict";

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

// Strings reach the page only through `append`, which never reads them as markup.
function element(tag, className, children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of [children].flat()) if (child) node.append(child);
  return node;
}

function piece([content, kind, label]) {
  const node = element(kind ? "mark" : "span", kind ?? "", content);
  if (label) node.dataset.label = label.replaceAll("_", " ");
  return node;
}

function textOf(nodes, direction, tag = "div") {
  return Object.assign(element(tag, "text", nodes), { dir: direction });
}

function button(className, children, action) {
  const node = Object.assign(element("button", className, children), { type: "button" });
  node.addEventListener("click", action);
  return node;
}
