/** Lists the chart labels under `root` that are clipped, overlap, or are too small to read. */
(root) => {
  const defects = [];
  for (const svg of root.querySelectorAll(".chart:is(.active, [data-chart]) .live-chart svg")) {
    const frame = svg.getBoundingClientRect();
    const zoom = frame.width / svg.viewBox.baseVal.width;
    const texts = [...svg.querySelectorAll("text")]
      .filter((text) => text.textContent.trim() && Number(text.getAttribute("opacity") ?? 1) > 0.05)
      .map((text) => {
        const size = Number.parseFloat(text.getAttribute("font-size")) * zoom;
        const { left, right, top, bottom } = text.getBoundingClientRect();
        // The box includes the font's line spacing, which holds no ink.
        const [x, y] = text.getAttribute("transform").includes("rotate") ? [0.28 * size, 0] : [0, 0.28 * size];
        return { content: text.textContent, size, left: left + x, right: right - x, top: top + y, bottom: bottom - y };
      });
    for (const [i, a] of texts.entries()) {
      if (a.size < 11.95) defects.push(`small (${a.size.toFixed(1)} px): ${a.content}`);
      if (/NaN|undefined|null/.test(a.content)) defects.push(`not a value: ${a.content}`);
      const overflow = Math.max(frame.left - a.left, a.right - frame.right, frame.top - a.top, a.bottom - frame.bottom);
      if (overflow > 1) defects.push(`clipped: ${a.content}`);
      for (const b of texts.slice(i + 1)) {
        const overlapX = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const overlapY = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (overlapX > 1 && overlapY > 1) defects.push(`collides: ${a.content} / ${b.content}`);
      }
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) defects.push("the page scrolls sideways");
  return defects;
};
