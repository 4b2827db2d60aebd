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

for (const box of document.querySelectorAll(".scrolling")) {
  const [more, table] = box.children;
  const atEnd = () => table.scrollLeft + table.clientWidth >= table.scrollWidth - 1;
  const update = () => {
    more.hidden = table.scrollWidth <= table.clientWidth + 1;
    more.textContent = atEnd() ? "← First columns" : "More columns →";
    box.classList.toggle("cut", !atEnd());
  };
  more.onclick = () => {
    const covered = table.querySelector("th").offsetWidth; // The first column stays in place.
    table.scrollLeft = atEnd() ? 0 : table.scrollLeft + Math.max(80, table.clientWidth - covered - 20);
  };
  table.onscroll = update;
  new ResizeObserver(update).observe(table);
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
byId("theme").onclick = () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
};
