// Uses the page as a reader would, and prints what it then shows as lines of "name: value".
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent).join("|");
  const seen = [];
  const see = (name, value) => seen.push(`${name}: ${value}`);
  const listed = () => texts("tr.finding button");
  const click = (selector, text) => all(selector).find((e) => e.textContent === text).click();

  function enter(name, value) {
    const field = document.querySelector(`[name=${name}]`);
    field.value = value;
    field.dispatchEvent(new Event("input", {bubbles: true}));
  }

  see("news", texts(".card b"));
  see("pressing first", listed());
  for (const [name, value] of [["status", "new"], ["kind", "miscompile"], ["pass", "loop-sink"],
    ["compiler", "cc <b>-O2</b>"], ["target", "x86_64"], ["words", "HANG 103"]]) {
    enter(name, value);
    see(`${name} ${value}`, listed());
    enter(name, "");
  }
  enter("kind", "miscompile");
  enter("compiler", "builtin");
  see("two filters", listed());

  document.querySelector(".card.reopened a").click();
  const note = all("dt").find((term) => term.textContent === "Note").nextSibling.textContent;
  see("note", note);
  see("output", all(".details pre").at(-1).textContent);
  see("command", document.querySelector(".details pre").textContent);
  see("links", all(".details a").length);

  for (const [name, title] of [["most hits", "Hits"], ["fewest hits", "Hits"], ["by pass", "Pass"]]) {
    click("#findings th button", title);
    see(name, listed());
  }
  click("tr.finding button", "102");
  see("removed", texts(".diff .removed"));
  see("added", texts(".diff .added"));
  see("reproducer", all(".copyable pre").at(-1).textContent);
  click("tr.finding button", "102");
  see("closed", all(".details").length);

  const tips = (chart) => [...all("#nights svg")[chart].querySelectorAll("title")]
    .map((tip) => tip.textContent.slice("2030-01-31: ".length)).join("|");
  see("findings by night", tips(0));
  see("throughput", tips(2));
  see("cost", texts("#cost title"));
  see("idle", document.querySelector("#rules details").textContent.includes("idle-rule"));
  see("remarks", texts("#rules > details td").replace(/\|$/, ""));
  see("injected", all("img, td b").length);
  see("title", document.title);
  document.documentElement.replaceChildren(encodeURIComponent(seen.join("\n")));
}
