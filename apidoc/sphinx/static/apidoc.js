// The filter above a table. Only a few hundred rows are shown at a time, so that any table is quick.
"use strict";

for (const filter of document.querySelectorAll(".apidoc-filter")) {
  const box = filter.parentElement;
  const input = filter.querySelector("input");
  const selects = [...filter.querySelectorAll("select")];
  const count = filter.querySelector("output");
  const more = box.querySelector("button");
  const rows = [...box.querySelector("tbody").rows];
  const step = Number(filter.dataset.step);
  let texts = null;
  let limit = step;

  const show = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) {
      texts ??= rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
    }
    // A row's facts are words such as 0.3.1, with one number for each select.
    const fact = selects.some((select) => select.value)
      && new RegExp(`(^| )${selects.map((select) => select.value || "\\d+").join("\\.")}( |$)`);
    let passing = 0;
    rows.forEach((row, index) => {
      const passes = words.every((word) => texts[index].includes(word))
        && (!fact || fact.test(row.dataset.facts ?? ""));
      const hidden = !passes || ++passing > limit;
      if (row.hidden !== hidden) row.hidden = hidden;
    });
    more.hidden = passing <= limit;
    count.value = count.dataset.text
      .replace("{passing}", passing.toLocaleString())
      .replace("{total}", rows.length.toLocaleString());
  };

  filter.addEventListener("input", () => {
    limit = step;
    show();
  });
  more.addEventListener("click", () => {
    limit += 5 * step;
    show();
  });
  filter.hidden = false;
  show();
  // A browser restores what was chosen only after scripts have run.
  window.addEventListener("pageshow", show);
}
