// Bar charts in SVG.

const CHART = {width: 440, height: 190, left: 44, right: 16, top: 8, bottom: 22};
const CHART_LETTER_WIDTH = 7.5;

// The least of 1, 2, 5, 10, 20... with which four steps reach `highest`.
function axisStep(highest) {
  for (let power = 1; ; power *= 10)
    for (const step of [power, 2 * power, 5 * power])
      if (4 * step >= highest) return step;
}

// A bar has a `label`, a `tip`, and `parts` that are stacked, each with a `value` and a `style`.
// `keys` maps styles to what they mean.
function barChart(caption, bars, keys = {}) {
  const highest = Math.max(1, ...bars.map((bar) => sum(bar.parts, (part) => part.value)));
  const step = axisStep(highest);
  const ceiling = Math.ceil(highest / step) * step;
  const floor = CHART.height - CHART.bottom;
  const y = (value) => floor - (value / ceiling) * (floor - CHART.top);
  const right = CHART.width - CHART.right;
  const slot = (right - CHART.left) / bars.length;
  const labelEvery = Math.ceil(bars[0].label.length * CHART_LETTER_WIDTH / slot);

  const chart = svg("svg",
    {viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": caption});
  for (let value = 0; value <= ceiling; value += step)
    chart.append(
      svg("line", {x1: CHART.left, x2: right, y1: y(value), y2: y(value)}),
      svg("text", {x: CHART.left - 6, y: y(value) + 4, "text-anchor": "end"}, brief(value)));

  bars.forEach((bar, i) => {
    const x = CHART.left + i * slot;
    let stacked = 0;
    for (const {value, style} of bar.parts.filter((part) => part.value)) {
      stacked += value;
      const height = Math.max(1.5, floor - y(value)); // a rare outlier must not vanish
      const top = Math.min(y(stacked), floor - height);
      chart.append(svg("rect", {class: style, x: x + 0.12 * slot, y: top, width: 0.76 * slot, height},
        svg("title", {}, bar.tip)));
    }
    if ((bars.length - 1 - i) % labelEvery === 0)
      chart.append(svg("text", {x: x + slot / 2, y: floor + 15, "text-anchor": "middle"}, bar.label));
  });

  const legend = Object.entries(keys).map(([style, text]) => html(`span.key.muted.${style}`, {}, text));
  return html("figure", {}, html("figcaption", {}, caption, legend), chart);
}

