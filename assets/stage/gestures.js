// Turns mouse, pen and touch events into hover, tap, drag and zoom.

const DRAG_AFTER = 5; // pixels

/** `handlers.drag(start)` returns the {move, end} that follow that drag. */
export function watchGestures(canvas, handlers) {
  const down = new Map();
  let press = null;
  const locate = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return {
      x: event.clientX - left,
      y: event.clientY - top,
      shift: event.shiftKey,
      secondary: event.button > 0,
      slack: event.pointerType === "touch" ? 12 : 4,
    };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, locate(event));
    press?.drag?.end?.(null);
    press = down.size === 1 ? { start: locate(event) } : null;
  });

  canvas.addEventListener("pointermove", (event) => {
    const [before, point] = [down.get(event.pointerId), locate(event)];
    if (!before) return handlers.hover(point);
    down.set(event.pointerId, point);
    if (down.size === 2) {
      const other = [...down.values()].find((each) => each !== point);
      const gap = ({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1;
      handlers.pan((point.x - before.x) / 2, (point.y - before.y) / 2);
      handlers.zoom(gap(point) / gap(before), { x: (point.x + other.x) / 2, y: (point.y + other.y) / 2 });
    } else if (press?.drag) press.drag.move(point, before);
    else if (press && Math.hypot(point.x - press.start.x, point.y - press.start.y) > DRAG_AFTER) {
      press.drag = handlers.drag(press.start);
      press.drag.move(point, press.start);
    }
  });

  const release = (event) => {
    const point = event.type === "pointerup" ? locate(event) : null;
    down.delete(event.pointerId);
    if (press?.drag) press.drag.end?.(point);
    else if (press && point && !press.start.secondary) handlers.tap(press.start);
    press = null;
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && handlers.hover(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    handlers.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)), locate(event));
  }, { passive: false });
}
