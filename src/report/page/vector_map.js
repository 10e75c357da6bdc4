// Keys as points, with as many labels as there is room for. It can be dragged and zoomed.

class VectorMap {
  #view = { x: 0.5, y: 0.5, zoom: 1 };
  #width = 0;
  #height = 0;
  #lit = [];
  #chosen = null;
  #drag = null;

  // `colour` gives a point's, or nothing. Without `labelled`, only the lit points have labels.
  constructor(points, { choose, colour, labelled }) {
    Object.assign(this, { points, choose, colour, labelled });
    distinctLabels(points.map(({ key }) => key), 24).forEach((label, i) => (points[i].label = label));
    this.map = svg("svg", {
      class: `map points ${points.some(colour) ? "grouped" : ""}`,
      role: "img",
      "aria-label": "Map of the keys",
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#release(event),
      onpointercancel: () => (this.#drag = null),
      ondblclick: (event) => this.zoom(2, this.#pointer(event)),
      onwheel: (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, this.#pointer(event));
      },
    });
    this.element = onWidth(html("div", {}, this.map), (width) => {
      [this.#width, this.#height] = [width, Math.max(400, Math.min(560, 0.82 * width))];
      this.map.setAttribute("height", this.#height);
      this.#draw();
    });
  }

  // Lights the points, and joins them to the chosen one if there is one.
  light(lit, chosen = null) {
    [this.#lit, this.#chosen] = [chosen ? [chosen, ...lit] : lit, chosen];
    const [x, y] = chosen ? this.#place(chosen) : [0, 0];
    if (this.#view.zoom > 1 && (x < 0 || y < 0 || x > this.#width || y > this.#height))
      Object.assign(this.#view, { x: chosen.x, y: chosen.y });
    this.#draw();
  }

  // The place `around` stays where it is.
  zoom(factor, around = this.#chosen ? this.#place(this.#chosen) : [this.#width / 2, this.#height / 2]) {
    const before = this.#scale();
    this.#view.zoom = Math.min(40, Math.max(1, this.#view.zoom * factor));
    const after = this.#scale();
    this.#view.x += (around[0] - this.#width / 2) * (1 / before[0] - 1 / after[0]);
    this.#view.y += (around[1] - this.#height / 2) * (1 / before[1] - 1 / after[1]);
    this.#draw();
  }

  #scale() {
    return [(this.#width - 60) * this.#view.zoom, (this.#height - 44) * this.#view.zoom];
  }
  #place({ x, y }) {
    const [across, down] = this.#scale();
    return [this.#width / 2 + (x - this.#view.x) * across, this.#height / 2 + (y - this.#view.y) * down];
  }
  #pointer({ clientX, clientY }) {
    const { left, top } = this.map.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #press(event) {
    this.#drag = { from: this.#pointer(event), view: { ...this.#view }, moved: false };
    this.map.setPointerCapture(event.pointerId);
  }
  #move(event) {
    if (!this.#drag) return;
    const [dx, dy] = this.#pointer(event).map((now, axis) => now - this.#drag.from[axis]);
    this.#drag.moved ||= Math.hypot(dx, dy) > 4;
    if (!this.#drag.moved) return;
    this.#view.x = this.#drag.view.x - dx / this.#scale()[0];
    this.#view.y = this.#drag.view.y - dy / this.#scale()[1];
    this.#draw();
  }
  #release(event) {
    const clicked = this.#drag && !this.#drag.moved;
    this.#drag = null;
    if (!clicked) return;
    const [x, y] = this.#pointer(event);
    const distance = (point) => Math.hypot(this.#place(point)[0] - x, this.#place(point)[1] - y);
    const label = this.labels.find((box) => Math.abs(box.x - x) < box.half && Math.abs(box.y - 4 - y) < 7);
    this.choose(label?.point ?? this.points.reduce((a, b) => (distance(b) < distance(a) ? b : a)));
  }

  #placeLabels(candidates, lit) {
    const labels = [];
    for (const point of candidates) {
      point.half ??= textWidth(point.label, 12) / 2;
      const [x, y] = this.#place(point);
      const half = point.half + (lit.has(point) ? 3 : 0);
      const [across, down] = lit.has(point) ? [2, 13] : [7, 20];
      const box = { point, half, x: Math.min(this.#width - half, Math.max(half, x)) };
      box.y = (lit.has(point) ? [y - 7, y + 15] : [y - 6]).find((at) => labels.every((other) =>
        Math.abs(other.y - at) > down || Math.abs(other.x - box.x) > other.half + half + across));
      if (box.y > 10) labels.push(box);
    }
    return labels;
  }

  #draw() {
    if (this.#width === 0) return;
    const view = this.#view;
    const slack = 0.5 / view.zoom;
    for (const axis of ["x", "y"]) view[axis] = Math.min(1 - slack, Math.max(slack, view[axis]));
    const inSight = (point) => {
      const [x, y] = this.#place(point);
      return x >= 0 && y >= 0 && x <= this.#width && y <= this.#height;
    };
    const lit = new Set(this.#lit);
    const rest = this.points.filter((point) => !lit.has(point) && inSight(point));
    const named = this.labelled || rest.length < 150 ? rest : [];
    this.labels = this.#placeLabels([...this.#lit.filter(inSight), ...named], lit);
    const dot = (point) => {
      const [cx, cy] = this.#place(point);
      const r = point === this.#chosen ? 5 : lit.has(point) ? 3.5 : this.labelled ? 2.2 : 3;
      const colour = !lit.has(point) && this.colour(point);
      return svg("circle", { cx, cy, r, class: lit.has(point) ? "lit" : "", style: colour ? `fill: ${colour}` : "" });
    };
    const link = (point) => {
      const [[x1, y1], [x2, y2]] = [this.#place(this.#chosen), this.#place(point)];
      return svg("line", { x1, y1, x2, y2 });
    };
    this.map.classList.toggle("zoomed", view.zoom > 1);
    replace(this.map, rest.map(dot), this.#chosen && this.#lit.map(link), this.#lit.map(dot),
      this.labels.map(({ point, x, y }) => svg("text", { x, y, class: lit.has(point) ? "lit" : "" }, point.label)));
  }
}
