// The difference between two texts, line by line, from their longest common subsequence.

const DIFF_CONTEXT = 4;
const DIFF_MOST_PAIRS = 16e6; // of lines; beyond it, one text simply replaces the other

// Returns [mark, line] pairs, where the mark is " ", "-" or "+".
function diffLines(before, after) {
  if (before.length * after.length > DIFF_MOST_PAIRS)
    return [...before.map((line) => ["-", line]), ...after.map((line) => ["+", line])];
  // common[i][j] lines are shared by what is left from before[i] and after[j] on.
  const common = Array.from({length: before.length + 1}, () => new Uint16Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--)
    for (let j = after.length - 1; j >= 0; j--)
      common[i][j] = before[i] === after[j]
        ? common[i + 1][j + 1] + 1
        : Math.max(common[i + 1][j], common[i][j + 1]);

  const edits = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    if (before[i] === after[j]) {
      edits.push([" ", before[i++]]);
      j++;
    } else if (j === after.length || (i < before.length && common[i + 1][j] >= common[i][j + 1])) {
      edits.push(["-", before[i++]]);
    } else {
      edits.push(["+", after[j++]]);
    }
  }
  return edits;
}

// Labels stay in view however far they are from a change: they show where code has moved.
function diffView(before, after) {
  const lines = (text) => text.trimEnd().split("\n");
  const edits = diffLines(lines(before), lines(after));
  const changed = ([mark]) => mark !== " ";
  if (!edits.some(changed)) return muted("The two texts are the same.");

  const styles = {" ": "span", "-": "span.removed", "+": "span.added"};
  const view = html("pre.diff", {});
  let skipping = false;
  edits.forEach(([mark, line], i) => {
    const near = edits.slice(Math.max(0, i - DIFF_CONTEXT), i + DIFF_CONTEXT + 1).some(changed);
    const shown = near || /^(define |[\w.$"-]+:)/.test(line);
    if (shown) view.append(html(styles[mark], {}, `${mark} ${line}`));
    else if (!skipping) view.append(html("span.muted", {}, "    ⋯"));
    skipping = !shown;
  });
  return view;
}

