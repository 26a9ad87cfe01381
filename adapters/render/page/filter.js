"use strict";
(() => {
  const section = document.getElementById("answers");
  if (!section) return;
  const bar = document.getElementById("filter");
  const [words, grade, source, status] = bar.children;
  const mostToOpen = 300;
  let rows, timer;

  function filter() {
    rows ??= Array.from(section.querySelectorAll("tbody tr"), (row) => ({ row, text: textOf(row) }));
    const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = Boolean(wanted.length || grade.value || source.value);
    const counts = new Map();
    let matches = 0;
    for (const { row, text } of rows) {
      const match =
        (!grade.value || row.dataset.grade === grade.value) &&
        (!source.value || row.dataset.source === source.value) &&
        wanted.every((word) => text.includes(word));
      if (row.hidden === match) row.hidden = !match;
      if (!match) continue;
      matches++;
      for (const fold of foldsAround(row)) counts.set(fold, (counts.get(fold) ?? 0) + 1);
    }
    for (const fold of section.querySelectorAll("details")) {
      fold.hidden = !counts.has(fold);
      fold.open = filtering && matches <= mostToOpen;
      fold.firstElementChild.dataset.matches = filtering ? `${counts.get(fold)} shown` : "";
    }
    status.value = filtering ? `${matches} of ${rows.length} answers` : "";
  }

  function textOf(row) {
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    const parts = [];
    while (walker.nextNode()) parts.push(walker.currentNode.data);
    return parts.join(" ").toLowerCase();
  }

  function* foldsAround(node) {
    for (let fold = node.closest("details"); fold; fold = fold.parentElement.closest("details")) yield fold;
  }

  // A link to answers shows them, even if they are folded or filtered away.
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;
    if (target.closest("[hidden]")) {
      words.value = grade.value = source.value = "";
      filter();
    }
    for (const fold of foldsAround(target)) fold.open = true;
    target.scrollIntoView();
  }

  bar.hidden = false;
  bar.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(filter, 150);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#answers-"]');
    if (link) reveal(link.getAttribute("href"));
  });
  reveal(location.hash);
})();
