// The address holds all the state: #VIEW?model=&task=&outcome=&level=&only=&search=&page=&sample=.
const VIEWS = ["leaderboard", "plots", "gallery", "protocols"];
const CLOSED = { sample: "", variant: "", from: "", repeat: "" };

function state(hash = location.hash) {
  const [view, ...query] = hash.slice(1).split("?");
  const params = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { view: VIEWS.includes(view) ? view : VIEWS[0], params };
}

function address(changes, base = state().params) {
  const kept = Object.entries({ ...base, ...changes }).filter(([, value]) => value !== "");
  return `#gallery${kept.length ? "?" : ""}${new URLSearchParams(kept)}`;
}

// Change the address, and add no step to the history.
function go(hash) {
  history.replaceState(history.state, "", hash);
  route();
}

// Opening a sample adds one step, and closing it takes that step back.
function openSample(hash) {
  if (dialog.open) return go(hash);
  history.pushState({ opened: true }, "", hash);
  return route();
}

dialog.onclose = () => {
  if (dialog.open || !state().params.sample || shownList === null) return;
  if (history.state?.opened) history.back();
  else go(address(CLOSED));
};

const unknownModel = ({ model }) =>
  model && !runs.some((run) => run.key === model) && `This report has no model “${model}”.`;

function findSample({ sample: id, variant, from }) {
  const named = results.filter(({ sample }) => samples[sample].id === id &&
    (!variant || (samples[sample].variant ?? variant) === variant));
  return (named.find((result) => runs[result.run].key === from) ?? named[0])?.sample;
}

let shownView;
let shownList;

function showGallery(params) {
  const found = matching(params);
  // An open sample leaves the list as it is, so that focus returns to the card that opened it.
  if (shownList !== address(CLOSED)) showList(found, params);
  shownList = address(CLOSED);
  const place = params.sample ? findSample(params) : undefined;
  if (place !== undefined) return showSample(place, found, params);
  const missing = params.sample ? `This report has no sample “${params.sample}”.` : unknownModel(params);
  if (missing) {
    byId("count").textContent = missing;
    shownList = null;
  }
  return dialog.close();
}

// A link from a task or a sample narrows the protocols to its own.
function showProtocols(params) {
  const wanted = ["task", "model"].filter((name) => params[name]);
  for (const card of document.querySelectorAll(".protocol")) {
    card.hidden = !JSON.parse(card.dataset.uses).some((use) => wanted.every((name) => use[name] === params[name]));
  }
  const model = runs.find((run) => run.key === params.model)?.label;
  const words = [params.task, model].filter(Boolean).join(", for ");
  byId("narrowed").hidden = wanted.length === 0;
  byId("narrowed").firstChild.textContent = unknownModel(params) || `The protocols of ${words}.`;
}

function route() {
  const { view, params } = state();
  for (const name of VIEWS) byId(`${name}-view`).hidden = name !== view;
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  }
  shownView = view;
  byId("choice").close();
  if (view === "protocols") showProtocols(params);
  if (view === "gallery") showGallery(params);
  else dialog.close();
}

addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!hash?.startsWith("#") || elsewhere || event.defaultPrevented) return;
  event.preventDefault();
  const view = shownView;
  if (state(hash).params.sample) openSample(hash);
  else if (hash !== location.hash) {
    history.pushState(null, "", hash);
    route();
  }
  // Only a link starts a view at its top. After Back, the browser restores the place.
  const section = byId(state().params.at);
  if (section) section.scrollIntoView();
  else if (view !== shownView || !dialog.open) scrollTo(0, 0);
});
form.onsubmit = (event) => event.preventDefault();
form.oninput = () => go(address({ ...Object.fromEntries(new FormData(form)), page: "" }));
addEventListener("popstate", route);
route();
byId(state().params.at)?.scrollIntoView();
