
// A ladder, or a final's results.

function ladderTable(rows, { own, withKeys } = {}) {
  const heading = (text, className = "") => make("th", { scope: "col", className }, text);
  const line = (row) => {
    const isTied = row.place && rows.some((other) => other !== row && other.place === row.place);
    const tr = make("tr", { className: row.key === own ? "own" : ["house", "first"][row.place] ?? "" },
      make("td", { className: "number place" }, row.place ? (isTied ? "=" : "") + row.place : ""),
      make("th", { scope: "row" }, make("bdi", {}, row.name), row.is_close && !isTied ? make("abbr", { title: "too close to call with the next" }, "\u00a0≈") : "",
        row.key === own ? chip("you", "busy") : row.place ? "" : chip("house bot")),
      ...(withKeys ? [make("td", { className: "wide note" }, row.key)] : []),
      make("td", { className: "number" }, row.elo.toFixed(1)), make("td", { className: "number rate" }, row.rate));
    tr.dataset.key = row.key;
    return tr;
  };
  return make("table", { className: "ladder" },
    make("thead", {}, make("tr", {}, heading("#", "number"), heading("Team"), ...(withKeys ? [heading("In the record", "wide")] : []), heading("Rating", "number"), heading("Wins", "number"))),
    make("tbody", {}, ...rows.map(line)));
}
