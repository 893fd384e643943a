// A box for typing a threshold. What a person is typing is never overwritten.

function onTyped(box, use, refuse) {
  box.oninput = () => (box.dataset.typing = "yes");
  box.onblur = () => delete box.dataset.typing;
  box.onchange = () => {
    delete box.dataset.typing;
    const typed = box.value.trim();
    // "0,43" can only be a decimal comma. "1,250" could be either, and is refused.
    const value = Number(/^-?[1-9]\d{0,2},\d{3}$/.test(typed) ? NaN : typed.replace(",", "."));
    if (typed !== "" && Number.isFinite(value)) use(value);
    else refuse(`"${typed}" is not a threshold. Type a number such as 0.43.`);
  };
}

function setBox(box, text) {
  if (box.dataset.typing || box.value === text) return;
  // Tab selects the text of a box, so that typing replaces it. A new text must be selected too.
  const isSelected = box.matches(":focus") && box.selectionStart === 0 && box.selectionEnd === box.value.length;
  box.value = text;
  if (isSelected) box.select();
}
