// Filtering and printing. Without this script the page still shows every finding.
(() => {
  const form = document.getElementById("filters");
  if (!form) return;
  const FIRST = 25;
  const PRINTED_IN_FULL = 10;
  const more = document.getElementById("more");
  const findings = [...document.querySelectorAll(".finding")];
  // Without thousands marks, so that 4120 finds 4,120.00.
  const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll(",", "");
  const texts = new Map(findings.map((finding) => [finding, fold(textOf(finding))]));
  let matching = findings;
  let all = false;

  function textOf(finding) {
    const parts = finding.querySelectorAll("summary > span, .account li, td, .typed, p.across");
    return [...parts].map((part) => part.textContent).join(" ");
  }

  function update() {
    const words = fold(form.words.value).split(/\s+/).filter(Boolean);
    const chosen = ["priority", "checks", "status"].filter((name) => form[name].value);
    const filtered = words.length + chosen.length > 0;
    matching = findings.filter(
      (finding) =>
        chosen.every((name) => finding.dataset[name].split(" ").includes(form[name].value)) &&
        words.every((word) => texts.get(finding).includes(word)),
    );
    findings.forEach((finding, place) => {
      finding.hidden = !matching.includes(finding);
      finding.classList.toggle("later", !all && !filtered && place >= FIRST);
    });
    more.hidden = all || filtered || findings.length <= FIRST;
    document.getElementById("matches").textContent = filtered
      ? `${matching.length} of the ${findings.length} findings on this page match.`
      : "";
  }

  function showAll() {
    all = true;
    update();
  }

  function openLinked() {
    const linked = findings.find((finding) => `#${finding.id}` === location.hash);
    if (!linked) return;
    showAll();
    linked.open = true;
    linked.scrollIntoView();
  }

  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", showAll);
  form.expand.addEventListener("click", () => {
    const open = form.expand.textContent === "Open all";
    for (const finding of open ? matching : findings) finding.open = open;
    form.expand.textContent = open ? "Close all" : "Open all";
    showAll();
  });

  let openedToPrint = [];
  addEventListener("beforeprint", () => {
    openedToPrint = matching.slice(0, PRINTED_IN_FULL).filter((finding) => !finding.open);
    for (const finding of openedToPrint) finding.open = true;
  });
  addEventListener("afterprint", () => {
    for (const finding of openedToPrint) finding.open = false;
  });
  addEventListener("hashchange", openLinked);

  form.hidden = false;
  update();
  openLinked();
})();
