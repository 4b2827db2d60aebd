// Shows one card at a time. The server holds all the state, and every entry is sent at once.
import { Marks } from "./marks.js";

const $ = (id) => document.getElementById(id);
const COMPASS = [
  ["back-left", "7"], ["back", "8"], ["back-right", "9"], ["left", "4"], null, ["right", "6"],
  ["front-left", "1"], ["front", "2"], ["front-right", "3"],
];
const MARKED = {
  point: "Click the place. Another click moves the point.",
  points: "Click each point.",
  box: "Drag from one corner of the box to the opposite one.",
  boxes: "Drag from corner to corner of each box.",
  polyline: "Click the path's start, each turn and its end. A mouse can also drag along it.",
  mask: "Click around the region. A mouse can also drag around it.",
  angle: "Drag from the tail of the arrow to its tip, or choose a direction.",
};
const KEY_NAMES = { enter: "Enter", backspace: "⌫", escape: "Esc" };
const COUNT_BUTTONS = 15;

let card = null, keys = new Map(), busy = false, unsaved = () => false;
let undoable = null; // The labels that were there when this tab opened, and those that it saved.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const once = (action) => (event) => {
  if (event.detail) event.currentTarget.blur(); // After the mouse, Enter still saves.
  if (event.detail < 2) action(); // The second half of a double click would land on the next card.
};

function button(text, key, action, className = "") {
  const element = make("button", { type: "button", className, onclick: once(action) }, make("span", {}, text));
  if (key) {
    element.append(" ", make("kbd", {}, KEY_NAMES[key] ?? key.toUpperCase()));
    keys.set(key, element);
  }
  return element;
}

const row = (className, ...children) => make("div", { className }, ...children);
const send = (entry) => request(`cards/${card.number}`, entry, (state) => {
  undoable.push(state.history.at(-1));
  return show(state);
});
const answer = (text, key, drawn) => button(text, key, () => send({ drawn }));

function complain(text) {
  Object.assign($("problem"), { textContent: text, hidden: !text });
}

async function request(route, body, then = show) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  try {
    const reply = await fetch(route, body && { method: "POST", body: JSON.stringify(body) });
    complain(reply.ok ? "" : await reply.text());
    if (reply.ok) await then(await reply.json());
  } catch (error) {
    complain(error.name === "EncodingError"
      ? "A picture could not be loaded. The terminal says why."
      : "The server has stopped, so that was not saved. Run the same command again, and open its new address.");
  } finally {
    document.body.ariaBusy = busy = false;
  }
}

// One key can stand for a choice only if no label is a longer number, and there are enough keys.
function choices() {
  const labels = card.options.map((option) => option.label.toLowerCase());
  const ownKeys = labels.every((label) => /^[0-9a-wy]$/.test(label)) && new Set(labels).size === labels.length;
  const numberKeys = labels.length < 10 && !labels.some((label) => /\d/.test(label));
  const brief = card.options.every(({ label, text }) => label.length < 4 && (!text || text === label));
  const list = row(brief ? "numbers" : "list", ...card.options.map(({ label, text }, n) =>
    answer(text === label || !text ? label : `${label}. ${text}`, ownKeys ? labels[n] : numberKeys && String(n + 1), label)));
  return ownKeys || numberKeys ? [list] : [list, typedLabel(labels)];
}

// It is saved as soon as it can be no other label. So 11 is saved at once, and 1 waits for Enter.
function typedLabel(labels) {
  const field = make("input", { placeholder: "Type its label", ariaLabel: "Type its label", autocomplete: "off" });
  const text = () => field.value.trim().toLowerCase();
  const save = () => text() && send({ drawn: card.options[labels.indexOf(text())]?.label ?? field.value });
  field.oninput = () => labels.includes(text()) && labels.filter((label) => label.startsWith(text())).length === 1 && save();
  for (const label of labels) keys.delete(label[0]);
  return row("typed", field, button("Save", "enter", save, "main"));
}

const compass = () => row("compass", ...COMPASS.map((way) => way ? answer(...way, way[0]) : make("i")));

function typed(placeholder, inputMode, doubt = () => "") {
  const field = make("input", { placeholder, inputMode, ariaLabel: placeholder, autocomplete: "off" });
  let doubted = null;
  const save = () => {
    const text = field.value.trim();
    if (doubt(text) && doubted !== text) complain(doubt(doubted = text));
    else if (text) send({ drawn: /^\d+$/.test(text) ? Number(text) : text }); // As text, 2 may be a choice's label.
  };
  return row("typed", field, button("Save", "enter", save, "main"));
}

function marking(marks) {
  const save = button("Save", "enter", () => send({ drawn: marks.answer }), "main");
  marks.changed = () => { save.disabled = marks.answer === undefined; };
  const tools = [button("Clear", "escape", () => marks.clear())];
  if (!["box", "angle"].includes(card.entry)) tools.unshift(button("Remove last", "backspace", () => marks.removeLast()));
  if (card.entry === "point") tools[0] = button("Add more points", "n", () => { marks.single = false; $("how").textContent = MARKED.points; });
  if (card.entry === "mask") tools.unshift(button("Another part", "n", () => marks.newOutline()));
  if (card.entry === "boxes") tools.unshift(answer("There are none", "0", []));
  return [row("tools marking", ...tools, save), ...(card.entry === "angle" ? [compass()] : [])];
}

function controls(marks) {
  switch (card.entry) {
    case "choice": return choices();
    case "boolean": return [row("tools", answer("Yes, true", "y", true), answer("No, false", "n", false))];
    case "direction": return [compass()];
    case "count": return [
      row("numbers", ...Array.from({ length: COUNT_BUTTONS }, (_, n) => answer(String(n), null, n))),
      typed("Any number", "numeric"),
    ];
    case "quantity": return [typed("A number and its unit: 1.5 m", "text",
      (text) => /\d$/.test(text) ? "That has no unit. Add one, or save again to leave it out." : "")];
    case "overlay": return [row("tools",
      button("Accept", "y", () => send({ overlay: "accept" })), button("Reject", "n", () => send({ overlay: "reject" })))];
    default: return card.entry in MARKED ? marking(marks) : [typed("The answer", "text")];
  }
}

function wording(answering) {
  const reply = "text" in card ? "reply" : "drawing";
  if (answering) return ["Your answer", MARKED[card.entry] ?? "", "I cannot tell"];
  const none = `The ${reply} gives no answer`;
  if (card.entry !== "overlay") {
    const how = card.entry in MARKED ? ` ${MARKED[card.entry]} Use either picture, and check the source.` : "";
    return [`What does the ${reply} say?`, `Enter its answer, even if you think that it is wrong.${how}`, none];
  }
  return card.overlay.answer
    ? [`Does the overlay match the ${reply}?`, "The yellow overlay is our reading. Whether it answers the question well does not matter.", none]
    : [`We read no answer in this ${reply}. Is that so?`, "Reject, if you can see one.", none];
}

// Without the question, which is the heading, or the line ends that only wrap a paragraph.
const readable = (prompt) => prompt.replace(card.question, "…").replace(/(?<=.{70})\n *(?=[^\s(-])/g, " ");

function picture(name, caption, className) {
  const address = `cards/${card.number}/${name}`, image = make("img", { src: address, alt: caption, draggable: false });
  const enlarge = make("a", { href: address, target: "_blank" }, "Enlarge");
  return { image, figure: make("figure", { className }, make("figcaption", {}, caption, enlarge), row("frame", image)) };
}

function figures(marks) {
  const inputs = card.inputs.map((label, n) =>
    picture(`input-${n}`, label ?? (card.inputs.length > 1 ? `View ${n + 1}` : "Source"), n ? "other" : ""));
  const editable = card.entry in MARKED, main = inputs.slice(0, 1).map(({ figure }) => figure);
  if (inputs.length) marks.add(inputs[0].image, undefined, editable);
  if (card.to_source) {
    const drawing = picture("drawing", "Drawing", "drawing");
    marks.add(drawing.image, card.to_source, editable);
    main.push(drawing.figure);
  } else if ("text" in card) {
    main.push(make("figure", {}, make("figcaption", {}, "Reply"), make("p", { className: "reply" }, card.text)));
  }
  const options = card.options.flatMap(({ label, pictured }, n) => pictured ? [picture(`choice-${n}`, `Choice ${label}`, "other")] : []);
  const others = [...inputs.slice(1), ...options].map(({ figure }) => figure);
  return [row("pair", ...main), row("others", ...others)];
}

function end(title, text) {
  card = null;
  $("card").hidden = true;
  $("ended").hidden = false;
  [$("ended").children[0].textContent, $("ended").children[1].textContent] = [title, text];
}

async function showCard(answering) {
  const single = card.entry === "point";
  const marks = new Marks(card.overlay?.kind ?? (single ? "points" : card.entry), card.given, () => {});
  marks.single = single;
  unsaved = () => document.querySelector("input")?.value || (!card.overlay && marks.lines.flat().length);
  if (card.overlay?.answer) marks.show(card.overlay.answer);
  const shown = figures(marks);
  $("card").hidden = true; // Until its pictures are there, so that nothing is labelled unseen.
  await Promise.all(shown.flatMap((part) => [...part.querySelectorAll("img")]).map(async (image) => {
    await image.decode();
    image.parentNode.style.setProperty("--aspect", image.naturalWidth / image.naturalHeight);
  }));
  $("pictures").replaceChildren(...shown);
  $("question").textContent = card.question;
  $("prompt").textContent = answering ? "" : readable(card.prompt);
  $("asked").hidden = answering;
  $("card").classList.toggle("coded", "to_source" in card && ["choice", "boolean", "direction"].includes(card.entry));
  $("card").classList.toggle("many", shown[1].children.length > 0 && !(card.entry in MARKED));
  [$("ask").textContent, $("how").textContent, $("nothing").firstChild.textContent] = wording(answering);
  keys.set("x", $("nothing"));
  $("controls").replaceChildren(...controls(marks));
  $("card").hidden = false;
  $("ended").hidden = true;
  marks.draw();
  scrollTo(0, 0);
  if (matchMedia("(pointer: fine)").matches) document.querySelector("input")?.focus({ preventScroll: true });
}

async function show(state) {
  card = state.card;
  undoable = (undoable ?? state.history).filter((label) => state.history.includes(label));
  keys = new Map([["z", $("undo")]]);
  document.activeElement.blur();
  if (card) await showCard(state.answering);
  else end("All done", `Everything is saved. Click Finish, and the terminal ${state.answering ? "shows the score" : "says how to get the figures"}.`);
  $("reviewer").textContent = state.reviewer;
  $("count").textContent = `${state.labelled} of ${state.total} done`;
  Object.assign($("bar"), { max: state.total, value: state.labelled });
  $("undo").disabled = !undoable.length;
}

$("nothing").onclick = once(() => send({ drawn: null }));
$("undo").onclick = once(() => request("undo", { label: undoable.at(-1) }));
$("finish").onclick = once(() => {
  if (card && unsaved() && !confirm("Your answer to this question is not saved. Finish without it?")) return;
  request("finish", {}, () => {
    end("Finished", "You can close this tab. The same command continues after your last saved answer.");
    $("undo").disabled = $("finish").disabled = true;
  });
});

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), { target } = event;
  const typing = target.tagName === "INPUT" && key !== "enter" && (target.value || !"xz".includes(key));
  const itsOwn = key === "enter" && target.matches("a, button");
  if (typing || itsOwn || event.ctrlKey || event.metaKey || event.altKey || !keys.has(key)) return;
  event.preventDefault();
  if (!event.repeat) keys.get(key).click();
});

request("state");
