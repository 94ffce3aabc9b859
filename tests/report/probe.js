// Appended to a report by browser.sh. It uses the page as a reader would, and logs each fault.
addEventListener("load", () => {
  const check = (holds, what) => holds || console.error(`FAILED in ${document.title}: ${what}`);
  const all = (selector) => Array.from(document.querySelectorAll(selector));
  const headers = all("#all-cases th");
  const header = (title) => headers.find((cell) => cell.textContent === title);
  const column = (title) => all("#all-cases tbody tr").map((row) => row.cells[header(title).cellIndex].textContent);
  const filter = (words) => {
    document.getElementById("filter").value = words;
    document.getElementById("filter").dispatchEvent(new Event("input"));
  };

  check(performance.getEntriesByType("resource").length === 0, "it loads nothing");
  check(all("[src], [href]").every((node) => /^(data:|#)/.test(node.getAttribute("src") ?? node.getAttribute("href"))),
    "it refers to nothing outside");
  check(all("nav a").every((link) => document.querySelector(link.hash)), "its links lead somewhere");
  check(all("img").length > 3 && all("img").every((image) => image.naturalWidth > 0), "its pictures show");
  check(document.documentElement.scrollWidth <= innerWidth, "it fits its window");

  if (document.title.includes("GPU A")) {
    check(column("time").length === 50, "a long table starts short");
    document.getElementById("more").click();
    check(column("time").length === 88, "it shows more");
    header("time").querySelector("button").click();
    check(column("time")[0] === "3.56 µs" && column("time")[87] === "", "times sort by value");
    header("time").querySelector("button").click();
    check(column("time")[0] === "25.9 ms" && column("time")[87] === "", "and in reverse");
    filter("4096 NAIVE");
    check(column("block").join() === "16x16x1,32x32x1", "every word of a filter counts");
    document.getElementById("only-best").click();
    check(column("block").join() === "32x32x1", "best shapes only");
    filter("no such case");
    check(column("time").length === 0, "a filter can match nothing");
  } else {
    check(all("b, i, u, img[src=x]").length === 0, "names make no elements");
    check(column("variant")[0] === document.querySelector("h1").textContent, "a name is the same everywhere");
    check(column("variant")[0].startsWith(`=<b>"a"</b> 'b' &#x41;&amp;`), "a name reads as it was typed");
    filter("</u>");
    check(column("variant").length === 2, "markup can be searched for");
  }
  console.log(`PROBED at ${innerWidth}`);
});
