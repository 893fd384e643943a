// A sum as text, as metrics_core.text writes it.

const grouped = (whole) => whole.toLocaleString("en-US");
const isWhole = (value) => Math.abs(value - Math.round(value)) < 1e-9;
// Python rounds a half to the even side.
const rounded = (value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

const FORMATS = {
  count(value) {
    if (value >= 10 || isWhole(value)) return grouped(Math.abs(rounded(value)));
    return String(value >= 1 ? rounded(value * 10) / 10 : Number(value.toPrecision(2)));
  },

  share(value) {
    if (value >= 0.1 && value <= 0.97) return `${rounded(value * 100)}%`;
    const edge = Math.abs(value < 0.5 ? value : 1 - value) || 1;
    const places = Math.min(9, Math.max(1, (value < 0.1) - Math.floor(Math.log10(edge * 100))));
    return `${Number((value * 100).toFixed(places))}%`;
  },

  price(value, [before, after]) {
    const digits = Math.abs(value).toLocaleString("en-US", { minimumFractionDigits: before + after && value % 1 ? 2 : 0, maximumFractionDigits: 15 });
    return `${value < 0 ? "-" : ""}${before}${digits}${after}`;
  },

  money(value, [before, after]) {
    const size = Math.abs(value) * (1 + 1e-13);
    const digits = size >= 100 || isWhole(size) ? grouped(Math.round(size)) : size >= 0.01 ? size.toFixed(2) : size.toPrecision(2);
    return `${value < 0 && digits !== "0" ? "-" : ""}${before}${digits}${after}`;
  },
};

const filled = (template, textOf) => template.replace(/\{([\w.]+)\}/g, (field, name) => textOf(name) ?? field);

function moneySentence({ templates, currency }, saving, textOf) {
  const change = FORMATS.money(Math.abs(saving), currency);
  return filled(templates[saving < 0 ? 1 : 0], (name) => (name === "change" ? change : textOf(name)));
}
