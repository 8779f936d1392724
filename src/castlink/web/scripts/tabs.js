// Tabs, worked by pointer and by the arrow keys.

const tabsOf = (card) => [...card.querySelectorAll("[role=tab]:not([hidden])")];
const panelOf = (tab) => tab.getAttribute("aria-controls");
const isOpen = (panel) => !byId(panel).hidden;

function openTab(panel) {
  for (const tab of byId(panel).parentElement.querySelectorAll("[role=tab]")) {
    const open = panelOf(tab) === panel;
    Object.assign(tab, { ariaSelected: String(open), tabIndex: open ? 0 : -1 });
    byId(panelOf(tab)).hidden = !open;
  }
  emit("tab");
}

/** Draw a panel only while it is open, which keeps a long film's page quick to load and to correct. */
function drawWhenOpen(panel, draw) {
  let drawn = null;
  const refresh = () => {
    if (!isOpen(panel) || drawn === data) return;
    drawn = data;
    draw();
  };
  on("data", refresh);
  on("tab", refresh);
}

function setUpTabs() {
  const contents = { faces: data.tracks, network: data.ambiguity, script: data.passages, lines: data.lines };
  for (const [panel, items] of Object.entries(contents)) byId(`${panel}-tab`).hidden = !items.length;
  for (const panel of document.querySelectorAll("[role=tabpanel]")) {
    panel.hidden = true;
    panel.setAttribute("aria-labelledby", `${panel.id}-tab`);
  }
  for (const card of document.querySelectorAll(".tabbed")) {
    const tabs = tabsOf(card);
    card.hidden = !tabs.length;
    tabs.forEach((tab, index) => {
      tab.addEventListener("click", () => openTab(panelOf(tab)));
      tab.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!step) return;
        event.preventDefault();
        const next = tabs.at((index + step) % tabs.length);
        next.focus();
        next.click();
      });
    });
    tabs[0]?.click();
  }
}
