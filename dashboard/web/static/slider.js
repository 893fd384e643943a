// The slider's two handles, its shading and its status line.

const STATUS = {
  following: msg("Following the goal"),
  by_hand: msg("Set by hand"),
  saved: msg("The saved rule"),
  no_goal: msg("No goal yet: a starting point"),
  unmet: msg("Goal not met: the nearest"),
};

// In milliseconds, from the last key until the slider counts as released.
const KEY_PAUSE = 300;

function bindHandle(explorer, handle, stopNow, move) {
  onDrag(handle, explorer.part("slider"), (x) => move(explorer.stopNear(x)), () => explorer.commit());
  handle.onkeydown = (event) => {
    const stop = steppedBy(event, stopNow(), explorer.data.thresholds.length - 1);
    if (stop === null) return;
    move(stop);
    clearTimeout(explorer.pause);
    explorer.pause = setTimeout(() => explorer.commit(), KEY_PAUSE);
  };
  handle.onblur = () => explorer.pause && explorer.commit();
}

function showHandle(explorer, handle, marker, stop) {
  const label = explorer.text("label", stop);
  handle.setAttribute("aria-valuenow", label);
  handle.setAttribute("aria-valuetext", `${label}: ${explorer.text("effect")}`);
  place(marker, explorer.data.positions[stop]);
}

function showSlider(explorer) {
  const { stop, review, recommended, status, part, data } = explorer;
  const { positions } = data;
  const slider = part("slider");
  showHandle(explorer, slider, slider.querySelector(".thumb"), stop);
  if (review !== null) {
    showHandle(explorer, part("review-handle"), part("review-handle").parentElement, review);
    shade(part("band"), [[positions[review], positions[stop]].sort((a, b) => a - b)]);
  }
  const flag = slider.querySelector(".flag");
  flag.hidden = recommended < 0;
  place(flag, positions[recommended] ?? 0);
  flag.style.setProperty("--at", positions[recommended] ?? 0);

  // Runs of stops that meet the requirements, which under a band depend on its review threshold.
  const runs = data.band?.allowed?.[explorer.held] ?? data.allowed;
  const stretches = (runs ?? []).map((run) => run.map((end) => positions[end]));
  for (const holder of explorer.allowedShades) shade(holder, stretches);
  const breaks = runs && status === "by_hand" && !runs.some(([first, last]) => first <= stop && stop <= last);
  setText(part("status"), breaks ? msg("Set by hand: breaks a requirement") : STATUS[status]);
  part("status").className = breaks ? "unmet" : status;
  part("follow").hidden = !["by_hand", "saved"].includes(status) || recommended < 0;
}
