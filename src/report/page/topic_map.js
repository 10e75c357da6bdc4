// Topics as circles whose areas are their shares.

// Starts from the topics' own places, and pushes apart the circles that overlap.
function packCircles(topics, width, height) {
  const total = topics.reduce((sum, topic) => sum + topic.share, 0);
  const area = (topics.length < 6 ? 0.25 : 0.46) * width * height;
  const circles = topics.map(({ x, y, share }, i) => ({
    x: width * (0.1 + 0.8 * x) + Math.cos(i),
    y: height * (0.1 + 0.8 * y) + Math.sin(i),
    r: Math.max(2, Math.sqrt((area * share) / total / Math.PI)),
  }));
  const gap = topics.length > 200 ? 1 : 4;
  for (let round = 0; round < (topics.length > 200 ? 120 : 400); round++) {
    circles.forEach((a, i) => {
      for (let j = 0; j < i; j++) {
        const b = circles[j];
        const [dx, dy, reach] = [a.x - b.x, a.y - b.y, a.r + b.r + gap];
        if (dx * dx + dy * dy >= reach * reach) continue;
        const push = (reach / (Math.hypot(dx, dy) || 1) - 1) / (a.r + b.r);
        a.x += dx * push * b.r;
        a.y += dy * push * b.r;
        b.x -= dx * push * a.r;
        b.y -= dy * push * a.r;
      }
    });
    for (const circle of circles) {
      circle.x = Math.min(width - circle.r - 2, Math.max(circle.r + 2, circle.x));
      circle.y = Math.min(height - circle.r - 2, Math.max(circle.r + 2, circle.y));
    }
  }
  return circles;
}

// As many of the topic's words as fit in its circle, or else its number.
function bubbleLabel(topic, { x, y, r }) {
  const size = Math.min(14, Math.max(9.5, r / 3.4));
  const step = 1.2 * size;
  const fits = (lines) => lines.every((line, i) =>
    Math.hypot(textWidth(line, size) / 2, (Math.abs(i - (lines.length - 1) / 2) + 0.3) * step) < r - 1);
  const short = topic.terms.slice(0, 6).filter((word) => fits([word]));
  const choices = [3, 2, 1].map((lines) => short.slice(0, lines));
  const named = topic.name ? [[topic.name], topic.name.split(/(?<=[.\s])/u).slice(0, 4)] : [];
  const lines = [...named, ...choices, [String(topic.topic)]].find((each) => each.length > 0 && fits(each)) ?? [];
  return lines.map((line, i) => svg("text", {
    x, y: y + (i - (lines.length - 1) / 2) * step + 0.35 * size, style: `font-size: ${size}px`,
  }, line));
}

// Sets each topic's `bubble`, and calls `drawn` after each time.
function topicMap(topics, choose, drawn) {
  const map = svg("svg", { class: "map", role: "img", "aria-label": "Map of the topics" });
  const scores = topics.map((topic) => topic.npmi).sort((a, b) => a - b);
  return onWidth(html("div", {}, map), (width) => {
    const height = Math.max(380, Math.min(540, 0.8 * width));
    map.setAttribute("height", height);
    replace(map, packCircles(topics, width, height).map((circle, i) => {
      const topic = topics[i];
      const depth = 0.06 + (0.36 * scores.indexOf(topic.npmi)) / scores.length;
      topic.bubble = svg("g", { class: "bubble", onclick: () => choose(topic) },
        svg("title", {}, `Topic ${topic.topic}: ${topic.name || topic.terms.join(", ")}`),
        svg("circle", { cx: circle.x, cy: circle.y, r: circle.r, "fill-opacity": depth }),
        bubbleLabel(topic, circle));
      return topic.bubble;
    }));
    drawn();
  });
}
