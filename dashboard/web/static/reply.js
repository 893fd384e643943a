// The reader's answer: a sentence to copy, a file to save, and a memory of both for a reload.

class Reply {
  constructor(root, start) {
    this.point = start.point;
    this.key = `cutline-reply-${checksum(JSON.stringify([document.title, start.point]))}`;
    this.brief = new Brief(root, start, () => this.show());
    this.part = this.brief.part;
    // The dashboard prints the analyst's own choice.
    if (!start.print) this.restore();
    this.keeps = !start.print;
    for (const name of ["name", "reason"]) this.part(name).oninput = () => this.show();
    this.part("copy").onclick = () => this.copy();
    this.part("save").onclick = () => this.save();
    this.brief.show();
  }

  get answer() {
    const [name, reason] = ["name", "reason"].map((each) => this.part(each).value.trim().toWellFormed());
    return { name, reason, choice: this.brief.choice, costs: this.brief.costs };
  }

  get sentence() {
    const { brief, answer } = this;
    const parts = { rule: brief.text("rule", brief.isChanged ? null : brief.data.analyst), was: brief.data.analyst.texts.label };
    let says = brief.isAt(brief.data.analyst.choice)
      ? msg("I agree with “{rule}”", parts)
      : msg("I choose “{rule}” in place of the analyst's {was}", parts);
    if (answer.costs) says = msg("{choice}, given that {costs}", { choice: says, costs: brief.costsText });
    if (answer.reason) says = msg("{choice}; my reason: {reason}", { choice: says, reason: answer.reason.replace(/[.。]$/, "") });
    return answer.name ? msg("{name}: {choice}.", { name: answer.name, choice: says }) : msg("{choice}.", { choice: says });
  }

  show() {
    const { answer, sentence, part } = this;
    setText(part("answer"), sentence);
    setText(part("signed"), this.brief.isChanged || answer.name || answer.reason ? sentence : "");
    setText(part("sent"), msg("Send either to the analyst."));
    if (this.keeps && !this.brief.explorer?.isMoving) stored(() => localStorage.setItem(this.key, JSON.stringify(answer)));
  }

  restore() {
    const kept = stored(() => JSON.parse(localStorage.getItem(this.key)));
    if (!kept) return;
    for (const name of ["name", "reason"]) this.part(name).value = kept[name];
    if (kept.costs) this.brief.fillCosts(kept.costs);
    if (!this.brief.isAt(kept.choice)) this.brief.choose(kept.choice);
  }

  // The sentence is selected first, so that it can be copied by hand where the clipboard is refused.
  copy() {
    getSelection().selectAllChildren(this.part("answer"));
    setText(this.part("sent"), document.execCommand("copy") ? msg("Copied.") : msg("Selected: copy it from here."));
  }

  save() {
    const { name, reason, choice, costs } = this.answer;
    const priced = Object.fromEntries((costs ?? []).map((value, i) => [this.brief.inputs[i].dataset.cost, value]));
    const rule = this.brief.isChanged ? choice : { threshold: null, review: null };
    const content = { reply: 1, name, reason, date: new Date().toLocaleDateString("sv"), ...rule, costs: priced, point: this.point };
    const checked = `${JSON.stringify(content, null, 1).slice(0, -2)},\n "checksum": `;
    const text = `${checked}${checksum(checked.replace(/[ \t\r\n]/g, ""))}\n}\n`;
    saveAs("reply.json", `data:application/json;charset=utf-8,${encodeURIComponent(text)}`);
    setText(this.part("sent"), msg("Saved as reply.json. Send it to the analyst."));
  }
}

// A mail program's preview, or a private window, may have no storage. The report works without.
function stored(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

// CRC-32, as in zlib. It shows that a file was edited, and does not prove who wrote it.
function checksum(text) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
