// Deciding. The server draws all the markup; ledger text reaches this script as text alone.
(() => {
  const $ = (selector, within = document) => within.querySelector(selector);
  const token = new URLSearchParams(location.search).get("token");
  const address = (path, query) => `/${path}?${new URLSearchParams({ ...query, token })}`;
  const [pane, dialog, many] = [$("#pane"), $("#party"), $("#many")];
  const narrow = matchMedia("(max-width: 900px)");
  const findings = queue?.findings ?? [];
  const answers = new Map();
  let current = null;
  let drawing = null;
  let typedAhead = null;
  let byPointer = false;
  let saving = Promise.resolve();

  // Talking to the server

  function tell(words, failed = false) {
    $("#told").textContent = words;
    $("#told").className = failed ? "failed" : "";
  }

  async function request(path, query, body) {
    const options = body && { method: "POST", body: JSON.stringify(body) };
    if (options) options.keepalive = options.body.length < 20000;
    const response = await fetch(address(path, query), options).catch(() => {
      throw new Error("crossfoot review is no longer running. Start it again to carry on.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  async function fetched(path, query, body) {
    try {
      return await (await request(path, query, body)).text();
    } catch (error) {
      tell(error.message, true);
      return null;
    }
  }

  // One at a time, so that quick keys are saved in the order in which they were pressed.
  function send(path, body) {
    saving = saving.then(async () => {
      try {
        return absorb(await (await request(path, {}, body)).json());
      } catch (error) {
        tell(body ? `Not saved: ${error.message}` : error.message, true);
      }
    });
    return saving;
  }

  function absorb(news) {
    if (news.size !== findings.length) location.reload();
    $("#summary").innerHTML = news.summary;
    if (news.told) tell(news.told);
    else if (news.notices.length) tell(news.notices.join(" "), true);
    for (const finding of findings) {
      const [status, label, note] = news.states[finding.id] ?? ["open", "Open", ""];
      const tag = $(".state", finding);
      const words = label === "Open" ? "" : label;
      if (tag.textContent === words && finding.dataset.note === note) continue;
      finding.classList.replace(statusOf(finding), status);
      finding.dataset.status = finding.dataset.status.replace(statusOf(finding), status);
      finding.dataset.note = note;
      tag.className = `tag state ${status}`;
      tag.textContent = words;
    }
    return news;
  }

  const statusOf = (finding) => finding.dataset.status.split(" ")[0];

  // The open finding

  function select(finding) {
    if (pane.contains(document.activeElement)) document.activeElement.blur(); // which saves a note
    current?.classList.remove("current");
    if (current) current.open = false;
    current = finding;
    if (!finding) return pane.replaceChildren();
    queue.reveal(finding);
    finding.classList.add("current");
    finding.open = narrow.matches;
    (narrow.matches ? finding : $(".desk")).append(pane);
    finding.scrollIntoView({ block: narrow.matches ? "start" : "nearest" });
    if (view() === "findings") history.replaceState(history.state, "", `#${finding.id}`);
    return draw();
  }

  // With `part`, only that is replaced, so that nothing moves under a hand that is typing.
  async function draw(part) {
    const finding = current;
    const html = finding && (await fetched(`finding/${finding.id}`));
    if (!html || finding !== current) return;
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    const same = $("article", pane)?.dataset.id === finding.id;
    if (same && (part || isTyping(document.activeElement, pane))) {
      return $(".record", pane).replaceWith($(".record", fresh.content));
    }
    pane.replaceChildren(fresh.content);
    if (!same) pane.scrollTop = 0;
    $(".answers", pane)?.insertAdjacentHTML("beforeend", answers.get(finding.id) ?? "");
  }

  function isTyping(element, within = document) {
    return within.contains(element) && element.matches("textarea, select, input:not([type=checkbox])");
  }

  function move(step) {
    const matching = queue.matching();
    const next = matching[matching.indexOf(current) + step];
    if (next) drawing = select(next);
  }

  // What is typed before the field has arrived is text for it, and must decide nothing.
  async function typeIn(selector) {
    typedAhead = "";
    await drawing;
    const field = $(selector, pane);
    if (field) {
      field.form?.removeAttribute("hidden");
      field.focus();
      field.setSelectionRange(field.value.length, field.value.length);
      if (typedAhead) document.execCommand("insertText", false, typedAhead);
    }
    typedAhead = null;
    return field;
  }

  // Deciding

  const box = (finding) => $("summary input", finding);
  const ticked = () => queue.matching().filter((finding) => box(finding).checked);

  function countTicked() {
    const number = ticked().length;
    $(".actions", many).hidden = !number;
    $("#matches").hidden = number > 0;
    $("b", many).textContent = `${number.toLocaleString("en")} selected`;
    $("input", many).checked = number > 0 && number === queue.matching().length;
  }

  function tickAll(checked) {
    for (const finding of findings) box(finding).checked = checked && !finding.hidden;
    countTicked();
  }

  async function decide(status, button) {
    const group = pane.contains(button ?? null) ? [] : ticked();
    if (!group.length && !current) return;
    const ids = (group.length ? group : [current]).map(({ id }) => id);
    const shared = $("[name=shared]", many);
    const saved = send("decide", { ids, status, add_note: group.length ? shared.value : "" });
    const later = queue.matching().slice(queue.matching().indexOf(current) + 1);
    const next = !group.length && status && later.find((finding) => statusOf(finding) === "open");
    if (next) drawing = select(next);
    if (!(await saved)) return;
    if (group.length) {
      shared.value = "";
      tickAll(false);
    }
    if (!next) drawing = draw();
  }

  async function undo() {
    const news = await send("undo", {});
    const first = findings.find(({ id }) => id === news?.undone);
    drawing = first && view() === "findings" ? select(first) : showView();
  }

  async function showParty(page = 0) {
    const html = current && (await fetched(`party/${current.id}`, { page }));
    if (!html) return;
    dialog.innerHTML = html;
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
  }

  async function ask(form) {
    const { id } = current;
    const question = form.question.value;
    form.inert = true;
    tell("Asking the model…");
    const html = await fetched("ask", {}, { id, question });
    form.inert = false;
    if (!html) return;
    tell("");
    form.reset();
    answers.set(id, (answers.get(id) ?? "") + html);
    if (current?.id === id) $(".answers", pane).insertAdjacentHTML("beforeend", html);
    form.scrollIntoView({ block: "nearest" });
  }

  const actions = {
    confirm: (button) => decide("confirmed", button),
    clear: (button) => decide("cleared", button),
    reopen: (button) => decide(null, button),
    undo,
    write: () => (tell("Writing…"), send("write", {})),
    next: () => move(1),
    previous: () => move(-1),
    party: (button) => showParty(button?.dataset.page),
    close: () => dialog.close(),
    search: () => queue.form.words.select(),
    note: () => typeIn("[name=note]"),
    ask: () => typeIn("[name=question]"),
    except: async () => {
      if ($(".exception:not([hidden])", pane)) return ($(".exception", pane).hidden = true);
      const form = (await typeIn("[name=reason]"))?.form;
      if (form) form.until.value ||= new Date(Date.now() + 365 * 864e5).toISOString().slice(0, 10);
    },
    tick: () => {
      if (current) box(current).checked = !box(current).checked;
      countTicked();
      move(1);
    },
    untick: () => tickAll(false),
  };
  const KEYS = {
    j: "next", arrowdown: "next", k: "previous", arrowup: "previous", c: "confirm", x: "clear",
    o: "reopen", u: "undo", n: "note", e: "except", h: "party", a: "ask", s: "tick", "/": "search",
    escape: "untick",
  };

  // Sections, one at a time

  function view() {
    return document.getElementById(location.hash.slice(1))?.closest("section")?.id ?? "findings";
  }

  async function showView() {
    const name = view();
    for (const section of document.querySelectorAll("main > section:not(#summary)")) {
      section.hidden = section.id !== name;
    }
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    }
    const section = document.getElementById(name);
    if (name === "findings") return draw();
    const html = "part" in section.dataset && (await fetched(`part/${name}`));
    if (!html) return;
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    if (isTyping(document.activeElement, section)) {
      return $("div.panel", section)?.replaceWith($("div.panel", fresh.content) ?? "");
    }
    section.replaceChildren(fresh.content);
    addTokens();
  }

  function addTokens() {
    for (const link of document.querySelectorAll("[data-fetch]")) {
      link.href = address(link.dataset.fetch);
    }
  }

  // Events

  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || dialog.open) return;
    byPointer = false;
    if (typedAhead !== null) {
      typedAhead += key.length === 1 ? key : "";
      return event.preventDefault();
    }
    if (isTyping(target)) {
      const done = key === "Enter" && !event.shiftKey && !target.form?.dataset.send;
      if (key !== "Escape" && !(done && target.name !== "question")) return;
      event.preventDefault();
      return target.blur();
    }
    const action = KEYS[key.toLowerCase()];
    if (!action || !queue || (view() !== "findings" && action !== "undo")) return;
    event.preventDefault();
    // A key that is held down moves on, but decides only once.
    if (!event.repeat || ["next", "previous", "tick"].includes(action)) actions[action]();
  });

  addEventListener("pointerdown", () => (byPointer = true));
  addEventListener("click", (event) => {
    const { target } = event;
    const button = target.closest("[data-act]");
    // The second half of a double click would land on the next finding.
    const stale = pane?.contains(button) && $("article", pane).dataset.id !== current?.id;
    if (button && (stale || (event.detail > 1 && pane?.contains(button)))) return;
    if (button) return actions[button.dataset.act](button);
    if (target === dialog || target.closest("dialog a")) return dialog.close();
    if (target.closest("summary") && !target.matches("input")) {
      event.preventDefault();
      const finding = target.closest(".finding");
      drawing = select(narrow.matches && finding === current ? null : finding);
    }
  });

  async function saveField(field) {
    const id = field.closest("[data-id]")?.dataset.id;
    if (!["note", "overpaid", "recovered"].includes(field.name) || !id) return;
    if (field.value === field.defaultValue) return;
    const [before, value] = [field.defaultValue, field.value];
    field.defaultValue = value;
    const saved = await send("decide", { ids: [id], [field.name]: value });
    field.ariaInvalid = saved ? null : "true";
    if (!saved) field.defaultValue = before;
    else if (view() === "findings") draw(true);
    else showView();
  }

  addEventListener("change", ({ target }) => {
    if (target.name === "reviewer") send("reviewer", { name: target.value });
    else if (target === $("#many > input")) tickAll(target.checked);
    else if (target.type === "checkbox") countTicked();
    else if (target.matches("select") && byPointer) target.blur(); // so that the keys decide again
    else if (target.closest(".signing")) send("sign-off", fieldsOf(target.form));
    else saveField(target);
  });
  addEventListener("pagehide", () => {
    const field = document.activeElement;
    const id = field.closest("[data-id]")?.dataset.id;
    if (id && field.name === "note" && field.value !== field.defaultValue) {
      fetched("decide", {}, { ids: [id], note: field.value });
    }
  });

  const fieldsOf = (form) => Object.fromEntries(new FormData(form));

  addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    if (form.matches(".ask")) return ask(form);
    if (!form.dataset.send || !(await send(form.dataset.send, fieldsOf(form)))) return;
    document.activeElement.blur();
    drawing = showView();
  });

  document.addEventListener("linked", ({ target }) => {
    showView();
    drawing = select(target);
  });
  document.addEventListener("filtered", () => {
    countTicked();
    if (current?.hidden || (!current && !narrow.matches)) {
      queueMicrotask(() => current?.hidden !== false && (drawing = select(queue.matching()[0])));
    }
  });
  narrow.addEventListener("change", () => queue && select(current));
  addEventListener("hashchange", showView);
  // The workbook or a chat may have decided something meanwhile.
  addEventListener("focus", () => send("news").then(() => view() === "findings" && draw(true)));

  addTokens();
  showView();
  if (queue && !narrow.matches && !location.hash.startsWith("#F-")) {
    drawing = select(findings.find((finding) => statusOf(finding) === "open") ?? findings[0]);
  }
})();
