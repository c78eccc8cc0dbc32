// Searching, links and printing. Without this script the page still lists every finding.
const queue = (() => {
  const form = document.getElementById("filters");
  if (!form) return null;
  const live = document.body.classList.contains("live");
  const FIRST = live ? 100 : 25;
  const PRINTED_IN_FULL = 10;
  const FILTERS = ["words", "party", "priority", "checks", "status"];
  const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
  const more = document.getElementById("more");
  const findings = [...document.querySelectorAll(".finding")];
  const unlisted = document.querySelector(".list").dataset.total - findings.length;
  const texts = new Map();
  let matching = findings;
  let room = FIRST;

  // Without accents or thousands marks, so that 4120 finds 4,120.00.
  const fold = (text) =>
    text.normalize("NFKD").replace(/[\u0300-\u036f]|(?<=\d),(?=\d)/g, "").toLowerCase();

  function textOf(finding) {
    if (!texts.has(finding)) {
      const own = finding.querySelectorAll(".title, .exposure, .account li, .typed");
      const parts = [...own].map((part) => part.textContent);
      texts.set(finding, fold([finding.id, finding.dataset.words, ...parts].join(" ")));
    }
    return `${texts.get(finding)} ${fold(finding.dataset.note ?? "")}`;
  }

  // From the start of a word or number, so that UBER does not find TUBERCULOSIS.
  function pattern(word) {
    const start = /^\d/.test(word) ? "(?<!\\d)0*" : /^\p{L}/u.test(word) ? "(?<!\\p{L})" : "";
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return new RegExp((UNSPACED.test(word) ? "" : start) + literal, "u");
  }

  function update() {
    const words = fold(form.words.value).split(/\s+/).filter(Boolean).map(pattern);
    const chosen = FILTERS.slice(1).filter((name) => form[name].value);
    const filtered = words.length + chosen.length > 0;
    matching = findings.filter(
      (finding) =>
        chosen.every((name) => finding.dataset[name].split(" ").includes(form[name].value)) &&
        words.every((word) => word.test(textOf(finding))),
    );
    const places = new Map(matching.map((finding, place) => [finding, place]));
    const shown = filtered ? Math.max(room, 200) : room;
    for (const finding of findings) {
      finding.hidden = !places.has(finding);
      finding.classList.toggle("later", places.get(finding) >= shown);
    }
    more.hidden = matching.length <= shown;
    more.textContent = `Show all ${number(matching.length)}`;
    const beyond = unlisted > 0 ? ` ${number(unlisted)} that rank lower are not on this page.` : "";
    document.getElementById("matches").textContent = filtered
      ? `${number(matching.length)} of the ${number(findings.length)} findings match.${beyond}`
      : live
        ? `${number(findings.length)} listed`
        : "";
    document.dispatchEvent(new Event("filtered"));
  }

  const number = (value) => value.toLocaleString("en");

  // Each place in the browser's history keeps its own filters, for Back.
  function remember() {
    history.replaceState(Object.fromEntries(FILTERS.map((name) => [name, form[name].value])), "");
  }

  function reveal(finding) {
    if (!matching.includes(finding)) {
      form.reset();
      update();
    }
    if (finding.classList.contains("later")) {
      room = matching.indexOf(finding) + FIRST;
      update();
    }
  }

  function arrive() {
    if (history.state) for (const name of FILTERS) form[name].value = history.state[name];
    update();
    const linked = findings.find((finding) => `#${finding.id}` === location.hash);
    // Back may return to a finding that was filtered out after it had been opened.
    if (linked && (!history.state || matching.includes(linked))) open(linked);
    remember();
  }

  function open(finding) {
    reveal(finding);
    if (live) return finding.dispatchEvent(new Event("linked", { bubbles: true }));
    finding.open = true;
    finding.scrollIntoView();
  }

  form.addEventListener("input", () => {
    update();
    remember();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    room = Infinity;
    update();
  });
  form.expand?.addEventListener("click", () => {
    const opening = form.expand.textContent === "Open all";
    for (const finding of opening ? matching : findings) finding.open = opening;
    form.expand.textContent = opening ? "Close all" : "Open all";
    more.click();
  });
  // A link to the address that is already shown raises no event of its own.
  addEventListener("click", ({ target }) => {
    const again = target.closest("a")?.hash === location.hash;
    const linked = again && findings.find((finding) => `#${finding.id}` === location.hash);
    if (linked) open(linked);
  });

  let openedToPrint = [];
  addEventListener("beforeprint", () => {
    openedToPrint = matching.slice(0, live ? 0 : PRINTED_IN_FULL).filter(({ open }) => !open);
    for (const finding of openedToPrint) finding.open = true;
  });
  addEventListener("afterprint", () => {
    for (const finding of openedToPrint) finding.open = false;
  });
  addEventListener("popstate", arrive);
  addEventListener("pageshow", arrive);

  form.hidden = false;
  update();
  return { findings, form, reveal, matching: () => matching };
})();
