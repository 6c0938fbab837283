// Lets a tap on the picture add a mark, and a drag move it. The form works without this.

// In pixels: how near a tap, and the start of a drag, must be to mean a mark; and the least drag.
const TAP_REACH = 10, DRAG_REACH = 22, LEAST_DRAG = 5;
const DOUBLE_TAP = 400; // milliseconds

function improve(question) {
  const picture = question.querySelector("img");
  const lanes = [...question.querySelectorAll(".lane")].map((lane) => {
    const [box, slider] = lane.querySelectorAll("input");
    const [left, right] = lane.querySelectorAll("svg");
    return { box, slider, left, right };
  });
  const marks = () => lanes.filter((lane) => lane.box.checked).map((lane) => lane.slider);
  const followMarks = countFollower(question, () => marks().length);

  function axis() {
    const { left, width } = picture.getBoundingClientRect();
    const [before, after] = [lanes[0].left, lanes[0].right].map(
      (margin) => (parseFloat(margin.getAttribute("width")) / 100) * width,
    );
    return { start: left + before, percent: (width - before - after) / 100 };
  }
  const placeAt = (x) => (x - axis().start) / axis().percent;

  function markNear(x, reach) {
    const gap = (slider) => Math.abs(slider.value - placeAt(x)) * axis().percent;
    return marks().filter((each) => gap(each) <= reach).sort((a, b) => gap(a) - gap(b))[0];
  }

  function move(slider, place) {
    slider.value = Math.max(place, slider.step); // 0 means that it is not placed yet
    refresh();
  }

  function tap(x) {
    const place = placeAt(x);
    if (place < 0 || place > 100) return;
    const meant = markNear(x, TAP_REACH) ?? marks().find((each) => each.value === "0");
    const free = lanes.find((lane) => !lane.box.checked);
    if (!meant && free) free.box.checked = true;
    if (meant || free) move(meant ?? free.slider, place);
  }

  // It also closes the gap that a removed mark leaves, so that the focus is never hidden.
  function refresh() {
    const places = marks().map((slider) => slider.value);
    lanes.forEach(({ box, slider }, at) => {
      box.checked = at < places.length;
      if (slider.value !== (places[at] ?? "0")) slider.value = places[at] ?? "0";
      slider.setAttribute("aria-valuetext", spoken(question, slider.valueAsNumber));
    });
    followMarks();
  }

  let press = null;
  picture.addEventListener("pointerdown", (event) => {
    press = null;
    if (!event.isPrimary || event.button) return;
    const slider = markNear(event.clientX, event.pointerType === "touch" ? DRAG_REACH : TAP_REACH);
    press = { x: event.clientX, slider, from: slider?.valueAsNumber, isDown: true, isDrag: false };
    picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", (event) => {
    picture.classList.toggle("near", Boolean(markNear(event.clientX, TAP_REACH)));
    if (!press?.isDown || !press.slider) return;
    press.isDrag ||= Math.abs(event.clientX - press.x) >= LEAST_DRAG;
    if (press.isDrag) move(press.slider, press.from + (event.clientX - press.x) / axis().percent);
  });
  picture.addEventListener("pointerup", (event) => {
    if (press) Object.assign(press, { x: event.clientX, isDown: false });
  });
  // The browser has taken the touch for a scroll.
  picture.addEventListener("pointercancel", () => {
    if (press?.isDrag) move(press.slider, press.from);
    press = null;
  });
  // Only the browser knows a tap from a scroll, or from a touch that stops one.
  picture.addEventListener("click", () => {
    if (press && !press.isDrag) tap(press.x);
    press = null;
  });
  question.addEventListener("input", ({ target }) => {
    // The next mark's button moves under the finger, and must not get a double tap's second tap.
    if (target.type === "checkbox" && !target.checked) {
      picture.parentNode.animate({ pointerEvents: ["none", "none"] }, DOUBLE_TAP);
    }
    refresh();
  });
  addEventListener("pageshow", refresh); // after Back, a browser may fill the form in by itself
  question.classList.add("tappable");
  refresh();
}

// Returns a place as a screen reader should say it: in the axis's numbers, unless they are hidden.
function spoken(question, place) {
  const { ends, unplaced } = question.dataset;
  if (!place) return unplaced;
  if (!ends) return `${place}%`;
  const [low, high] = ends.split(" ").map(Number);
  const value = low + ((high - low) * place) / 100;
  const power = (number) => Math.floor(Math.log10(Math.abs(number)));
  const digits = 1 + power(value) - power((high - low) / 200); // so that each step sounds different
  return digits < 1 ? "0" : String(Number(value.toPrecision(digits)));
}

// Returns a function that chooses the count that the marks give, unless another was chosen by hand.
function countFollower(question, markCount) {
  const oneGroup = question.querySelector('[value="none"]');
  const name = oneGroup.name.replace(/_splits$/, "");
  const options = [...question.form.querySelectorAll(`[name="${name}"]`)];
  const counts = options.filter((each) => each.value !== "skip");
  const given = () =>
    markCount() || oneGroup.checked ? counts[Math.min(markCount(), counts.length - 1)] : undefined;
  let earlier = given();
  return () => {
    const chosen = options.find((each) => each.checked), now = given();
    const isOwn = counts.includes(chosen) && chosen !== earlier;
    if ("counts" in question.dataset && now !== earlier && !isOwn) {
      for (const each of counts) each.checked = each === now;
    }
    earlier = now;
  };
}

document.querySelectorAll(".splits").forEach(improve);

// On a page that is pinched larger, a finger must be able to move the page sideways too.
visualViewport.addEventListener("resize", () => {
  document.body.classList.toggle("zoomed", visualViewport.scale > 1.05);
});
