
// A program's text, with line numbers and a little colour.

const keywords = "and break case class const continue def elif else false False for from func function if import in int let None not or package public return static switch true True var while";
const tokens = (comment) => new RegExp(`(${comment})|("""[^]*?"""|"(?:\\\\.|[^"\\\\\\n])*"|'(?:\\\\.|[^'\\\\\\n])*')|(\\b\\d[\\d.]*\\b)|\\b(${keywords.replaceAll(" ", "|")})\\b`);

function coloured(file, text) {
  if (text.length > 20000) return [text];
  const kinds = ["", "comment", "string", "figure", "keyword"];
  return text.split(tokens(file.endsWith(".py") ? "#.*" : "//.*|/\\*[^]*?\\*/"))
    .flatMap((part, i) => (!part ? [] : i % 5 ? make("span", { className: kinds[i % 5] }, part) : part));
}

const newListing = (...extras) => make("div", { className: "listing" }, make("pre", { className: "gutter", ariaHidden: "true" }), make("div", { className: "text" }, make("pre"), ...extras));

function showListing(listing, file, text, marked) {
  const numbers = text.split("\n").map((_, i) => `${i + 1}\n`);
  const gutter = marked ? [numbers.slice(0, marked - 1).join(""), make("b", {}, numbers[marked - 1] ?? ""), numbers.slice(marked).join("")] : [numbers.join("")];
  listing.firstChild.replaceChildren(...gutter);
  listing.lastChild.firstChild.replaceChildren(...coloured(file, text), "\n");
  return listing;
}
