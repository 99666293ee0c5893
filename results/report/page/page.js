// The sections of the page, from top to bottom.

const NEWS_LISTED = 4;
const NIGHTS_SHOWN = {least: 14, most: 60};
const DAY = 24 * 60 * 60 * 1000;

function drawSummary() {
  const failing = data.findings.filter((f) => !["fixed", "ignored"].includes(f.status)).length;
  document.getElementById("summary").append(
    `${data.database}: ${counted(data.findings.length, "finding")}, ${whole(failing)} neither ` +
    `fixed nor ignored, from ${counted(sum(data.nights, (n) => n.programs), "program")} in ` +
    `${counted(sum(data.nights, (n) => n.campaigns), "campaign")}.`);
  document.querySelector("footer").append(
    `Written at ${minute(data.written)} by loopfuzz ${data.version}. Times are UTC.`);
}

function newsCard(news, period, findingTable) {
  const findings = data.findings.filter((finding) => finding.news === news);
  const item = (f) => html("p.clip", {},
    html("a", {href: `#finding-${f.id}`, onclick: () => findingTable.reveal(f.id)},
      `#${f.id} ${f.kind}`),
    f.pass && ` in ${f.pass}`, html("span.muted", {}, ` · ${f.compiler}`));
  const rest = findings.length - NEWS_LISTED;
  return html(`div.card.${news}`, {},
    html("h2", {}, html("b", {}, whole(findings.length)), ` ${news} `, html("span.muted", {}, period)),
    findings.slice(0, NEWS_LISTED).map(item),
    rest > 0 && html("p", {},
      html("a", {href: "#findings", onclick: () => findingTable.showOnly(news)}, `and ${rest} more`)));
}

function drawFindings(section) {
  const findingTable = data.findings.length ? new FindingTable(section) : null;
  if (!findingTable) section.append(muted("The database has no findings."));
  const since = `since ${minute(data.since)}`;
  document.getElementById("news").append(
    newsCard("new", since, findingTable),
    newsCard("reopened", "and not yet triaged", findingTable),
    newsCard("fixed", since, findingTable));
  const followLink = () => findingTable?.reveal(Number(location.hash.replace("#finding-", "")));
  addEventListener("hashchange", followLink);
  followLink();
}

// Days without a campaign keep their place, so that a nightly job that has stopped shows as a gap.
function recentNights() {
  const known = new Map();
  for (const row of [...data.nights, ...data.findings_by_night])
    known.set(row.night, {...known.get(row.night), ...row});
  const dates = [...known.keys()].sort();
  const last = Date.parse(dates.at(-1));
  const span = (last - Date.parse(dates[0])) / DAY + 1;
  const length = Math.min(Math.max(span, NIGHTS_SHOWN.least), NIGHTS_SHOWN.most);
  return Array.from({length}, (_, i) => {
    const night = new Date(last - (length - 1 - i) * DAY).toISOString().slice(0, 10);
    return {night, ...known.get(night)};
  });
}

function nightChart(caption, nights, series) {
  const bars = nights.map((row) => {
    const parts = series.map(({field, style}) => ({value: row[field] ?? 0, style}));
    const amounts = series.map(({key}, i) => `${whole(parts[i].value)} ${key ?? ""}`.trim());
    return {label: row.night.slice(5), tip: `${row.night}: ${amounts.join(", ")}`, parts};
  });
  const keys = series.filter(({key}) => key).map(({style, key}) => [style, key]);
  return barChart(caption, bars, Object.fromEntries(keys));
}

function duration(seconds) {
  if (seconds < 120) return `${whole(seconds)} s`;
  return seconds < 7200 ? `${whole(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function drawNights(section) {
  if (!data.nights.length) return section.append(muted("No campaign has run yet."));
  const nights = recentNights();
  section.append(
    html("div.columns", {},
      nightChart("Findings", nights, [
        {field: "first_seen", style: "new", key: "first seen"},
        {field: "seen_again", style: "neutral", key: "seen again"}]),
      nightChart("Programs", nights, [{field: "programs", style: "amount"}]),
      nightChart("Programs per CPU-second", nights,
        [{field: "programs_per_cpu_second", style: "amount"}])),
    html("details", {}, html("summary", {}, "Latest campaigns"), table([
      {title: "Id", show: (c) => c.id},
      {title: "Started", style: "short", show: (c) => minute(c.started)},
      {title: "Command", show: (c) => c.command},
      {title: "Compilers", show: (c) => c.compilers},
      {title: "Seed", show: (c) => c.seed + (c.shards > 1 ? `, shard ${c.shard}/${c.shards}` : "")},
      {title: "State", show: (c) => c.state},
      {title: "Time", style: "number", show: (c) => duration(c.wall_seconds)},
      {title: "Programs", style: "number", show: (c) => whole(c.programs)},
      {title: "Discarded", style: "number", show: (c) => whole(c.discarded)},
      {title: "Findings", style: "number", show: (c) => whole(c.findings)},
    ], data.campaigns)));
}

function costChart(scope) {
  const buckets = data.cost_ratios.filter((bucket) => bucket.scope === scope);
  const bars = buckets.map(({least, count}, i) => {
    const beyond = buckets[i + 1]?.least ?? Infinity;
    const style = beyond <= 1 ? "better" : least > 1 ? "worse" : "neutral";
    const range = beyond < Infinity ? `${least} to ${beyond}` : `${least} or more`;
    return {label: least.toFixed(2), tip: `${range}: ${counted(count, "program")}`,
      parts: [{value: count, style}]};
  });
  return barChart(`${scope}: ${counted(sum(buckets, (bucket) => bucket.count), "program")}`, bars,
    {better: "less work", worse: "more work"});
}

function drawCost(section) {
  const scopes = distinct(data.cost_ratios.map((bucket) => bucket.scope));
  if (!scopes.length)
    return section.append(muted("No campaign has measured cost: that takes run --oracle cost."));
  section.append(
    muted("Programs by the instructions that they execute, as a multiple of the baseline's. " +
      "Each bar is labelled with its lower bound."),
    html("div.columns", {}, scopes.map(costChart)));
}

// Counts run from one to billions, so the bars are logarithmic.
function meterColumn(rows) {
  const longest = Math.log1p(Math.max(1, ...rows.map((row) => row.count)));
  return {title: "Log scale", show: (row) =>
    html("div.meter", {style: `width: ${100 * Math.log1p(row.count) / longest}%`})};
}

function ruleRows() {
  const rows = new Map(data.glossary.map((rule) => [rule.name, {...rule, on: {}, count: 0}]));
  for (const {rule, target, count} of data.rules) {
    if (!rows.has(rule)) rows.set(rule, {name: rule, moves: true, on: {}, count: 0});
    rows.get(rule).on[target] = count;
    rows.get(rule).count += count;
  }
  return [...rows.values()].filter((row) => Object.keys(row.on).length);
}

function ruleTable(title, rows, meter, attributes = {}) {
  const targetColumn = (target) => ({title: target, style: "number", show: ({on}) =>
    on[target] === 0 ? html("span.badge.worse", {}, "never") : whole(on[target]) ?? "–"});
  return html("details", attributes, html("summary", {}, `${title} (${rows.length})`), table([
    {title: "Rule", style: "short", show: (row) => row.name},
    distinct(data.rules.map((row) => row.target)).map(targetColumn),
    meter,
    {title: "Remark", show: (row) => row.remark},
  ].flat(), rows));
}

function builtinRules() {
  const rows = ruleRows();
  const meter = meterColumn(rows);
  const idle = rows.filter((row) => Object.values(row.on).includes(0));
  return html("div", {},
    muted(`${rows.length - idle.length} of the built-in compiler's ${rows.length} rules have ` +
      "fired on every target where they apply. A rule that never fires is not being tested."),
    idle.length > 0 && ruleTable("Never fired on a target", idle, meter, {open: ""}),
    ruleTable("Transformations", rows.filter((row) => row.moves), meter, {open: ""}),
    ruleTable("Reasons to leave code in place", rows.filter((row) => !row.moves), meter));
}

function remarkTable(compiler) {
  const rows = data.remarks.filter((row) => row.scope === compiler);
  return html("details", {}, html("summary", {}, `What ${compiler} reports (${rows.length})`), table([
    {title: "Remark or statistic", show: (row) => row.name},
    {title: "Count", style: "number", show: (row) => whole(row.count)},
    meterColumn(rows),
  ], rows));
}

function drawRules(section) {
  if (data.rules.length) section.append(builtinRules());
  section.append(...distinct(data.remarks.map((row) => row.scope)).map(remarkTable));
  if (!data.rules.length && !data.remarks.length)
    section.append(muted("No compiler has reported what it did."));
}

drawSummary();
drawNights(document.getElementById("nights"));
drawCost(document.getElementById("cost"));
drawRules(document.getElementById("rules"));
drawFindings(document.getElementById("findings"));
