
// Ratings over time. A rating holds until the next, so the lines are steps.

function showChart(box, { times, lines }, own) {
  const em = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const svg = box.firstChild ?? box.appendChild(draw("svg", { role: "img", "aria-label": "The leaders' ratings over time" }));
  const { width, height } = svg.getBoundingClientRect();
  const letters = width < 500 ? 11 : 16;
  const [left, right, top, bottom] = [2.8 * em, width - (0.5 * letters + 1) * em, 0.6 * em, height - 1.6 * em];
  const ratings = lines.flatMap((line) => line.ratings).filter(Boolean);
  const high = Math.max(...ratings) + 5;
  const low = Math.max(Math.min(...ratings), high - 400) - 5; // one hopeless day must not flatten the rest
  const [first, last] = [times[0], times.at(-1) + Math.max(1, (times.at(-1) - times[0]) / 20)];
  const x = (time) => left + (right - left) * (time - first) / (last - first);
  const y = (elo) => bottom - (bottom - top) * (Math.max(elo, low) - low) / (high - low);

  const grid = draw("g", { class: "grid" });
  const gap = [1, 2, 5, 10, 20, 50, 100].find((step) => (high - low) / step <= 6);
  for (let elo = Math.ceil(low / gap) * gap; elo <= high; elo += gap) {
    grid.append(draw("line", { x1: left, x2: right, y1: y(elo), y2: y(elo) }), draw("text", { x: left - 6, y: y(elo) + 4, "text-anchor": "end" }, String(elo)));
  }
  const date = (time) => (width < 500 && last - first > 86400 ? new Date(1000 * time).toLocaleDateString(undefined, { month: "short", day: "numeric" })
    : width < 500 ? new Date(1000 * time).toLocaleTimeString(undefined, { timeStyle: "short" }) : when(1000 * time));
  grid.append(draw("text", { x: left, y: height - 4 }, date(first)), draw("text", { x: right, y: height - 4, "text-anchor": "end" }, date(times.at(-1))));

  // Names keep their order, and move apart as far as they must.
  const heights = [];
  for (const line of lines) heights.push(Math.max(y(line.elo), (heights.at(-1) ?? 0) + em));
  for (let i = heights.length - 1, floor = bottom; i >= 0; floor = heights[i--] - em) heights[i] = Math.min(heights[i], floor);
  let hue = 0;
  svg.replaceChildren(grid, ...lines.map((line, n) => {
    const path = line.ratings.map((elo, i) => (!elo ? "" : (line.ratings[i - 1] ? "V" : `M${x(times[i])} `) + `${y(elo)}H${x(times[i + 1] ?? last)}`));
    const name = [...line.name].length > letters ? [...line.name].slice(0, letters - 1).join("") + "…" : line.name;
    return draw("g", { class: line.key === own ? "own" : line.place ? `hue-${hue++}` : "house" },
      draw("path", { d: path.join("") }), draw("circle", { cx: right, cy: y(line.elo), r: em / 6 }), draw("text", { x: right + em / 2, y: heights[n] + 4 }, name));
  }));
}
