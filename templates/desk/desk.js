// Every page works without this file. It adds answers as one types, progress, and the names of chosen files.
"use strict";

const toast = document.getElementById("toast");
let toastTimer;

function tell(text, seconds) {
  clearTimeout(toastTimer);
  toast.textContent = text;
  if (seconds) toastTimer = setTimeout(() => (toast.textContent = ""), seconds * 1000);
}

async function fetchPage(url, options) {
  const response = await fetch(url, { ...options, headers: { "X-Live": "1" } });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// A screen reader announces changes only in an element that stays, so the first child, if marked, is kept.
function refresh(element, fresh) {
  const [kept, first] = [element.firstElementChild, fresh.firstElementChild];
  element.className = fresh.className;
  if (!kept?.matches("[data-keep]")) return element.replaceChildren(...fresh.childNodes);
  if (kept.textContent !== first.textContent) kept.replaceChildren(...first.childNodes);
  first.remove();
  while (kept.nextSibling) kept.nextSibling.remove();
  element.append(...fresh.childNodes);
}

function describeSliders() {
  for (const shown of document.querySelectorAll("[data-speaks-for]")) {
    document.getElementById(shown.dataset.speaksFor).setAttribute("aria-valuetext", shown.textContent);
  }
}

// One request at a time, and always a last one for the last thing typed.
for (const form of document.querySelectorAll("form[data-live]")) {
  const parts = form.dataset.live.split(" ");
  const address = form.getAttribute("action") ?? location.pathname;
  let busy = false;
  let stale = false;
  const update = async () => {
    stale = true;
    if (busy) return;
    busy = true;
    try {
      while (stale) {
        stale = false;
        const body = new URLSearchParams(new FormData(form));
        const page = await (form.method === "post" ? fetchPage(address, { method: "POST", body }) : fetchPage(`${address}?${body}`));
        if (!parts.every((id) => page.getElementById(id))) return tell(page.querySelector("[role=alert]")?.textContent ?? document.body.dataset.closed);
        for (const id of parts) refresh(document.getElementById(id), page.getElementById(id));
        describeSliders();
      }
    } catch {
      tell(document.body.dataset.closed);
    } finally {
      busy = false;
    }
  };
  form.addEventListener("input", update);
  if ("stay" in form.dataset) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      update();
    });
  }
}

// A value that was tried on screen is the one that an appeal then claims, or its reviewer accepts.
for (const tried of document.querySelectorAll("[name^='try:']")) {
  tried.addEventListener("input", () => {
    for (const prefix of ["claim", "accept"]) {
      for (const field of document.getElementsByName(tried.name.replace("try", prefix))) field.value = tried.value || field.defaultValue;
    }
  });
}

async function followProgress(box) {
  try {
    const fresh = (await fetchPage(location.href, { redirect: "manual" })).getElementById(box.id);
    if (!fresh) return location.reload();
    const [stage, text] = [box.querySelector("[role=status]"), fresh.querySelector("[role=status]").textContent];
    if (stage.textContent !== text) stage.textContent = text;
    box.querySelector("progress").value = fresh.querySelector("progress").getAttribute("value");
    setTimeout(followProgress, 400, box);
  } catch {
    tell(document.body.dataset.closed);
  }
}
document.querySelectorAll("[data-poll]").forEach(followProgress);

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  const show = () => {
    const files = [...input.files];
    const tooLarge = files.reduce((bytes, file) => bytes + file.size, 0) > zone.dataset.limit * 2 ** 20;
    zone.querySelector(".chosen").textContent = files.map((file) => file.name).join(", ");
    input.setCustomValidity(tooLarge ? zone.dataset.tooLarge : "");
  };
  zone.classList.add("scripted");
  input.addEventListener("change", show);
  for (const name of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(name, () => zone.classList.toggle("over", name === "dragenter"));
  }
  show();
}

// A second click on a slow form would do its work twice.
document.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (event.defaultPrevented || !button || "download" in button.dataset) return;
  if (event.target.querySelector(".busy")) event.preventDefault();
  button.classList.add("busy");
});
addEventListener("pageshow", () => document.querySelectorAll(".busy").forEach((one) => one.classList.remove("busy")));

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-download]")) tell(document.body.dataset.preparing, 4);
  const presses = event.target.dataset.presses;
  if (!presses) return;
  event.preventDefault();
  document.getElementById(presses).click();
});

// A table that is wider than the page scrolls by itself, which a keyboard must be able to do too.
for (const table of document.querySelectorAll("main table")) {
  if (table.offsetWidth <= table.parentElement.clientWidth) continue;
  const frame = Object.assign(document.createElement("div"), { className: "scrolls", tabIndex: 0 });
  table.replaceWith(frame);
  frame.append(table);
}

// A link in the contents unfolds the chapter that it leads to.
for (const link of document.querySelectorAll(".contents a")) {
  link.addEventListener("click", () => document.querySelector(link.hash).closest("details")?.setAttribute("open", ""));
}

for (const field of document.querySelectorAll("[aria-invalid]")) field.closest("details")?.setAttribute("open", "");
const linked = location.hash.startsWith("#q") && document.getElementById(location.hash.slice(1));
if (linked) {
  linked.closest("details")?.setAttribute("open", "");
  (linked.querySelector("input:checked, input:not([type=hidden])") ?? linked).focus();
}
document.querySelector("[data-focus]")?.focus({ preventScroll: true });
describeSliders();
