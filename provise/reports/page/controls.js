// Downloads, wide tables, crowded plots, the dialogs' keys, and the theme.
const REACH = 10; // Pixels. A dot this near to the one that was clicked may have been meant.

// From a file address, a browser shows a linked file and will not save it. So the page has a copy.
for (const link of document.querySelectorAll("a[download]")) {
  link.addEventListener("click", (event) => {
    const path = link.getAttribute("href");
    const content = JSON.parse(byId("files").textContent)[path];
    if (content === undefined) return;
    event.preventDefault();
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    h("a", { href, download: path.split("/").at(-1) }).click();
  });
}

// The first column stays in place, and the others stop at its edge, so that no number is cut there.
for (const box of document.querySelectorAll(".scrolling")) {
  const [more, view] = box.children;
  const table = view.firstElementChild;
  const [fixed, ...columns] = table.rows[0].cells;
  const stops = () => columns.map((cell) => cell.getBoundingClientRect().x - columns[0].getBoundingClientRect().x);
  const atEnd = () => view.scrollLeft + view.clientWidth >= view.scrollWidth - 1;
  const update = () => {
    more.textContent = atEnd() ? "← First columns" : "More columns →";
    box.classList.toggle("cut", !atEnd());
  };
  const fit = () => {
    table.style.borderRight = "";
    const beyond = view.scrollWidth - view.clientWidth;
    more.hidden = beyond <= 1;
    const last = stops().find((stop) => stop >= beyond) ?? beyond;
    if (!more.hidden) table.style.borderRight = `${Math.ceil(last - beyond)}px solid transparent`;
    view.style.scrollPaddingLeft = `${fixed.offsetWidth}px`;
    update();
  };
  more.onclick = () => {
    const ahead = stops().filter((stop) => stop > view.scrollLeft + 1);
    const firstCut = ahead.findLast((stop) => stop <= view.scrollLeft + view.clientWidth - fixed.offsetWidth);
    view.scrollLeft = atEnd() ? 0 : firstCut ?? ahead[0] ?? view.scrollWidth;
  };
  view.onscroll = update;
  new ResizeObserver(fit).observe(view);
}

// Dots may lie on one another, so a click among several lists them all.
byId("plots-view").addEventListener("click", (event) => {
  const clicked = event.target.closest("svg a");
  if (!clicked) return;
  const centre = (link) => {
    const { x, y, width, height } = link.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = centre(clicked);
  const near = [...clicked.closest("svg").querySelectorAll("a")].filter((link) => {
    const [across, down] = centre(link);
    return Math.hypot(across - x, down - y) <= REACH;
  });
  if (near.length < 2) return;
  event.preventDefault();
  const choice = byId("choice");
  const option = (link) => {
    const href = link.getAttribute("href");
    const { params } = state(href);
    const place = findSample(params);
    const result = results.find((each) => each.sample === place && isChosen(each, params));
    return h("a", { href }, result?.drawing && picture(result.drawing, ""), link.textContent);
  };
  choice.replaceChildren(
    h("header", {}, h("p", {}, `${near.length} images lie here`), button("Close", "✕", () => choice.close())),
    h("div", { class: "strip" }, near.map(option)));
  choice.showModal();
});

for (const each of document.querySelectorAll("dialog")) {
  each.addEventListener("click", (event) => {
    if (event.target === each) each.close();
  });
}
dialog.onkeydown = (event) => {
  const title = { ArrowLeft: "Previous sample", ArrowRight: "Next sample" }[event.key];
  if (title && !event.altKey && !event.metaKey) dialog.querySelector(`[title="${title}"]`).click();
};

const root = document.documentElement.dataset;
function remember(action) {
  try {
    action(localStorage);
  } catch { /* Where a browser forbids storage, the choice lasts until the page is closed. */ }
}
remember((storage) => { root.theme = storage.getItem("provise-theme") ?? ""; });
byId("theme").onclick = () => {
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
  remember((storage) => storage.setItem("provise-theme", root.theme));
};
