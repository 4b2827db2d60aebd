// The gallery: its list of results, and one open sample.
const PAGE_SIZE = 36;
const FILTERS = ["model", "task", "outcome", "search"];
const form = byId("filters");
const dialog = byId("sample");

const naming = (sample) => ({ sample: sample.id, variant: sample.variant ?? "" });
const chosenBy = (result) => ({ from: runs[result.run].key, repeat: result.repeat || "" });
const isChosen = (result, { from, repeat = 0 }) =>
  runs[result.run].key === from && result.repeat === Number(repeat);

// Pictures

// `places` are what a tool found in the image, and `read` is an answer.
function overlay([width, height], { read, truth, given = [], places = [] }) {
  const unit = Math.max(width, height) / 100;
  const at = ([x, y]) => [(x * width) / 1000, (y * height) / 1000];
  const ring = (point, r) =>
    `M${at(point)}m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  const drawn = (d, name) => [svg("path", { d, class: `halo ${name}` }), svg("path", { d, class: name })];
  const shape = (answer, name, radius) => {
    if (!answer?.shape) return [];
    const { kind, lines } = answer.shape;
    const trace = (line) => {
      if (kind === "points") return line.map((point) => ring(point, radius)).join("");
      return `M${line.map(at).join("L")}${kind === "area" ? "Z" : ring(line.at(-1), radius / 2)}`;
    };
    return drawn(lines.map(trace).join(""), `${name} ${kind}`);
  };
  const labelled = (label, point, anchor = "middle") => {
    const [x, y] = at(point);
    const place = { x, y: y + (y < 10 * unit ? 8 : -3.5) * unit, "font-size": 4.5 * unit };
    return svg("text", { ...place, "text-anchor": anchor }, label);
  };
  const found = places.map((place) => {
    const { kind, lines } = place.shape ?? {};
    const named = kind === "points" || (lines?.length === 1 && lines[0].length === 4);
    return [shape(place, "found", 1.5 * unit),
      named && labelled(place.label, lines[0][0], kind === "points" ? "middle" : "start")];
  });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    shape(read, "read", 2 * unit), shape(truth, "truth", 3.5 * unit), found,
    given.map(([label, ...point]) => [drawn(ring(point, 1.5 * unit), "given"), labelled(label, point)]));
}

const frame = (...children) => h("div", { class: "frame" }, children);
const blank = (words) => frame(h("p", { class: "empty" }, words));

function picture(file, alt, over) {
  if (!file) return blank("This image is missing from the run folder");
  return frame(h("img", { loading: "lazy", alt, src: `images/${file}` }), over);
}

function source(sample, read) {
  return picture(sample.images[0].file, "The source", overlay(sample.images[0].size, { ...sample, read }));
}

const drawing = (result) =>
  picture(result.drawing, "The drawing", result.size && overlay(result.size, { places: result.places, truth: result.state }));

const captioned = (content, caption, name = false) =>
  h("figure", { class: name }, content, h("figcaption", {}, caption));

// Pieces that a card and the open sample share

const badge = (outcome) => h("span", { class: `badge ${outcome}` }, outcomes[outcome].join(" "));

function who(result, ...below) {
  const run = runs[result.run];
  const repeat = run.repeats > 1 && `repeat ${result.repeat + 1}`;
  const role = run.role === "control" ? "control, not a model" : run.role;
  return h("div", { class: "row" },
    h("span", { class: `who ${run.role.split(" ")[0]}` }, h("i", { class: "dot" }),
      h("span", {}, h("b", {}, run.label),
        h("small", {}, [role, repeat, ...below].filter(Boolean).join(" · ")))),
    h("span", { class: "badges" }, badge(result.outcome),
      lucky(result) && h("span", { class: "badge disputed" }, "By luck"),
      disputed(result) && h("span", { class: "badge disputed" }, "≠ Disputed")));
}

const lucky = (result) => result.outcome === "correct" && result.state?.faithful === false;
const disputed = (result) => (result.labels ?? []).some((label) => label.kind);

// What a reviewer saw, as a fact.
function reviewed(label) {
  const outcome = outcomes[label.label_outcome]?.[1].toLowerCase();
  const seen = label.drawn ? `${label.drawn.words} (${outcome})` : outcome ?? "not what was read";
  const how = [label.reviewer, label.picked && "picked by hand", !label.blind && "not blind"];
  return [label.model_labelled ? "Model's label" : "Label", seen,
    `By ${how.filter(Boolean).join(", ")}: ${differences[label.kind] ?? "they agree"}.`];
}

// Each fact is its name, its value, and perhaps what that means.
const facts = (...listed) =>
  h("dl", {}, listed.filter(([, value]) => value).map(([name, value, meaning]) =>
    [h("dt", {}, name), h("dd", {}, value, meaning && h("small", {}, meaning))]));

function finding(result) {
  if (result.read) return ["Read", result.read.words];
  return result.stage ? ["Error", `${result.stage}: ${result.reason}`] : ["Reason", result.reason];
}

// Where nothing is right or wrong, the one value that was read is among the findings.
function readings(result) {
  const measured = result.metric === "unverified" && result.read && result.findings;
  return measured || [finding(result), ...(result.findings ?? [])];
}

// The list

// Filters beyond a result's own outcome: their words, and their tests.
const GROUPS = {
  wrong: ["Wrong (incorrect, no answer or refused)", (result) => wrong.includes(result.outcome)],
  lucky: ["Right by luck", lucky],
  retried: ["Took more than one round", (result) => result.rounds?.length > 1],
  disputed: ["Disputed by a reviewer", disputed],
};

function matching({ model, task, level, outcome, only, search = "" }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (sample) => {
    const text = [sample.id, sample.question, ...sample.options.map((option) => option.text)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const asked = samples.map((sample) => (!task || sample.task === task) && (!words.length || has(sample)));
  const among = only ? (subsets[only]?.results ?? []).map((number) => results[number]) : results;
  return among.filter((result) => asked[result.sample] &&
    (!model || runs[result.run].key === model) &&
    (!level || runs[result.run].levels[samples[result.sample].task] === level) &&
    (!outcome || result.outcome === outcome || GROUPS[outcome]?.[1](result)));
}

// In a comparison of two runs, the other one's result.
const isBeside = (result, { only }) => runs[result.run].key === subsets[only]?.beside;

function card(result, params) {
  const sample = samples[result.sample];
  const other = params.only && results.find((each) => each.sample === result.sample && isBeside(each, params));
  let reply = result.text ? frame(h("p", {}, result.text)) : blank("No reply to show");
  if ("drawing" in result) reply = drawing(result);
  return h("a", { class: "panel card", href: address({ ...naming(sample), ...chosenBy(result) }) },
    sample.images.length ? h("div", { class: "pair" }, source(sample, result.read), reply) : reply,
    h("div", { class: "body" }, who(result, sample.task),
      h("p", { class: "question" }, sample.question || sample.id),
      facts(...readings(result).slice(0, 2).concat((result.labels ?? []).map(reviewed)).map((fact) => fact.slice(0, 2)),
        ["State", result.state?.faithful === false && result.state.words],
        ["Other run", other && (other.read?.words ?? other.reason)],
        ["Truth", sample.truth?.words], ["Protocol", result.generation])));
}

function showList(found, params) {
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  const page = Math.min(pages, Math.max(1, parseInt(params.page, 10) || 1));
  const start = (page - 1) * PAGE_SIZE;
  const shown = found.slice(start, start + PAGE_SIZE);
  const turn = (to) => to >= 1 && to <= pages && to !== page && (() => {
    location.hash = address({ page: to });
    byId("count").focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  for (const name of FILTERS) {
    if (form.elements[name].value !== (params[name] ?? "")) form.elements[name].value = params[name] ?? "";
  }
  const narrowed = [params.only && (subsets[params.only]?.words ?? "a selection that this report does not have"),
    params.level && `in the level ${params.level}`].filter(Boolean);
  byId("only").hidden = narrowed.length === 0;
  byId("only").firstChild.textContent = `Only these samples: ${narrowed.join(", ")}.`;
  byId("only").lastChild.setAttribute("href", address({ only: "", level: "", page: "" }));
  const distinct = new Set(found.map((result) => result.sample)).size;
  const repeated = found.some((result) => runs[result.run].repeats > 1);
  byId("count").textContent = found.length
    ? `${start + 1}–${start + shown.length} of ${found.length.toLocaleString("en")}${repeated ? `, from ${distinct} samples` : ""}`
    : "No result matches these filters.";
  byId("cards").replaceChildren(...shown.map((result) => card(result, params)));
  byId("pages").hidden = pages === 1;
  byId("pages").replaceChildren(
    button("First page", "«", turn(1)), button("Previous page", "‹", turn(page - 1)),
    `Page ${page} of ${pages}`,
    button("Next page", "›", turn(page + 1)), button("Last page", "»", turn(pages)));
}

// One sample

function asked(sample) {
  const named = (o) => `${o.right ? "✓ " : ""}${o.label}${o.text ? `. ${o.text}` : ""}`;
  const written = sample.options.filter((option) => !("file" in option));
  const others = [
    ...sample.images.slice(1).map((image, n) =>
      captioned(picture(image.file, "A further input"), image.label ?? `Input ${n + 2}`)),
    ...sample.options.filter((option) => "file" in option).map((option) =>
      captioned(picture(option.file, "A candidate"), named(option), option.right && "right")),
  ];
  return h("div", { class: sample.images.length ? "asked" : "asked words" },
    sample.images.length > 0 &&
      captioned(source(sample), sample.truth?.shape ? "The source, with the truth dashed" : "The source"),
    h("div", {}, h("h2", { id: "sample-question" }, sample.question || sample.id),
      written.length > 0 && h("ul", { class: "options" },
        written.map((option) => h("li", { class: option.right && "right" }, named(option)))),
      !sample.measured && facts(["Truth", h("b", {}, sample.truth?.words ?? "withheld")]),
      others.length > 0 && h("div", { class: "strip" }, others)));
}

const ANSWERERS = { drawing: "the drawing", vote: "the vote", planner: "the planner, in words" };

let promptsOpen = false; // As the reader left them, from one sample to the next.

function promptOf(text) {
  const onclick = (event) => { promptsOpen = !event.currentTarget.parentNode.open; };
  return text && h("details", { open: promptsOpen && "" },
    h("summary", { onclick }, "Prompt"), h("pre", { class: "prompt" }, text));
}

function attempt({ drawing: file, text, read, reason, outcome, failed_checks: failed, final, feedback }, first) {
  return h("div", { class: "attempt" },
    file ? picture(file, "A drawing of this round") : blank(text ?? "No reply to show"),
    h("p", {}, badge(outcome), final && h("small", {}, " This one is shown as the answer.")),
    facts(read ? ["Read", read.words] : ["Reason", reason], ["Failed", failed.join(" ")], ["Feedback", feedback]),
    promptOf([first, feedback].filter(Boolean).join("\n\n")));
}

function round({ attempts, decision }, first) {
  return h("li", {}, h("div", { class: "attempts" }, attempts.map((each) => attempt(each, first))),
    decision && facts(["Planner", [decision.action, decision.words].filter(Boolean).join(": "), decision.reasoning]));
}

function answer(sample, result, chosen) {
  const figure = (value) => String(Number(value.toPrecision(3)));
  const seen = (result.views ?? []).map((view) =>
    captioned(h("img", { class: "seen", alt: "What the parser saw", src: `images/${view.file}` }),
      `Parser · ${view.caption}`));
  if (result.read?.shape) {
    const words = sample.truth?.shape ? "Read (solid) and truth (dashed)" : "What was read";
    seen.unshift(captioned(source(sample, result.read), words));
  }
  if (result.state?.file) seen.push(captioned(picture(result.state.file, "The true state"), "The true depth map"));
  for (const label of (result.labels ?? []).filter((each) => each.drawn?.shape)) {
    seen.push(captioned(source(sample, label.drawn), `What ${label.reviewer} saw`));
  }
  const details = Object.entries(result.details ?? {}).map(([k, v]) => `, ${k} ${figure(v)}`);
  const method = new URLSearchParams({ model: runs[result.run].key, task: sample.task });
  const cost = "cost" in result ? `$${figure(result.cost)}` : "cost unknown";
  return h("article", { class: `panel answer${chosen ? " chosen" : ""}` }, who(result),
    "drawing" in result && drawing(result),
    result.text && h("pre", { tabindex: 0 }, result.text),
    facts(...readings(result), ...(result.labels ?? []).map(reviewed),
      ["State", result.state?.words, result.state?.shape ? "The true state is dashed over the drawing." : result.state?.note],
      ["Answer by", ANSWERERS[result.answered_by],
        "agreement" in result && `${Math.round(100 * result.agreement)}% of the vote agrees.`],
      ["Alignment", result.registered === false && "The generator redrew the scene, so positions are less exact."],
      ["Score", "score" in result && `${figure(result.score)} (${result.metric}${details.join("")})`,
        meanings[sample.metric]],
      ...(result.verdicts ?? []).map((verdict) =>
        ["Judge", `${verdict.model}, confidence ${verdict.confidence}: “${verdict.evidence}”`]),
      ["Protocol", [h("a", { href: `#protocols?${method}` }, result.protocol),
        result.generation && `, ${result.generation}`],
        result.shows === "code" && "The drawing is only a code for the answer."],
      ["Hint", result.hints_from_truth && `${result.hints_from_truth.join(", ")}, from the truth`],
      ["Request", "latency" in result && `${result.latency.toFixed(2)} s, ${cost}`]),
    seen.length > 0 && h("div", { class: "pair" }, seen),
    result.rounds && !chosen && h("a", { href: address(chosenBy(result)) }, "Show every attempt"),
    !result.rounds && promptOf(prompts[result.prompt]));
}

// The attempts of a system get the whole width.
const roundsOf = (result) => h("article", { class: "panel answer whole" }, who(result, "every attempt"),
  h("ol", { class: "rounds", "aria-label": "Rounds" }, result.rounds.map((each) => round(each, prompts[result.prompt]))));

// Where the browser refuses, the link is still in the address bar.
function copyLink(event) {
  navigator.clipboard?.writeText(event.currentTarget.href)
    .then(() => byId("copied").replaceChildren("Link copied"), () => {});
}

function showSample(place, found, params) {
  const sample = samples[place];
  // Among the filtered results of a neighbouring sample, that of the same run if there is one.
  const step = (next) => next && (() => {
    const same = found.find((each) => each.sample === next.sample && runs[each.run].key === params.from);
    go(address({ ...naming(samples[next.sample]), ...chosenBy(same ?? next) }));
  });
  const chosen = (result) => isChosen(result, params);
  // The result whose card was opened comes first: a phone shows only one at a time.
  const order = (result) => 2 * chosen(result) + isBeside(result, params);
  const own = results.filter((result) => result.sample === place).sort((a, b) => order(b) - order(a));
  const focused = dialog.contains(document.activeElement) && document.activeElement.title;
  dialog.replaceChildren(
    h("header", {},
      h("p", {}, h("b", {}, sample.task),
        h("a", { href: address({}), title: "A link to this sample", onclick: copyLink }, sample.id),
        h("small", { id: "copied", role: "status" })),
      button("Previous sample", "‹", step(found.findLast((result) => result.sample < place))),
      button("Next sample", "›", step(found.find((result) => result.sample > place))),
      button("Close", "✕", () => dialog.close())),
    asked(sample),
    ...own.filter((result) => result.rounds && (chosen(result) || own.length === 1)).map(roundsOf),
    h("div", { class: "answers" }, own.map((result) => answer(sample, result, chosen(result) || own.length === 1))));
  if (!dialog.open) dialog.showModal();
  const buttons = [...dialog.querySelectorAll("button:enabled")];
  (buttons.find((each) => each.title === focused) ?? buttons.at(-1)).focus();
  dialog.scrollTop = 0;
}

const offer = (name, pairs) =>
  form.elements[name].append(...pairs.map(([value, words]) => h("option", { value }, words)));
offer("model", runs.map((run) => [run.key, `${run.label} (${run.role})`]));
offer("task", [...new Set(samples.map((sample) => sample.task))].map((task) => [task, task]));
offer("outcome", Object.entries(outcomes).map(([name, [, words]]) => [name, words]));
for (const [name, [words, holds]] of Object.entries(GROUPS)) {
  if (results.some(holds)) offer("outcome", [[name, words]]);
}
