const COLOURS = ["#1f6fc0", "#bf5700", "#566172", "#7a4fa3", "#1b8271", "#b0356b"];
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "4 2", "1 2"];
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [680, 320, 44, 160, 36, 40];

/** A line for each series over the same categories, with values from 0 up. */
export function lineChart(title: string, categories: string[], series: [name: string, values: number[]][]): string {
  const ceiling = 10 * Math.ceil(Math.max(...series.flatMap(([, values]) => values)) / 10);
  const x = (i: number): number => Math.round(LEFT + ((i + 0.5) * (WIDTH - LEFT - RIGHT)) / categories.length);
  const y = (value: number): number => Math.round(TOP + (HEIGHT - TOP - BOTTOM) * (1 - value / ceiling));
  const text = (atX: number, atY: number, words: string | number, anchor: string): string =>
    `<text x="${atX}" y="${atY}" text-anchor="${anchor}">${words}</text>`;
  const grid = Array.from(
    { length: ceiling / 10 + 1 },
    (_, i) =>
      `<path d="M${LEFT} ${y(10 * i)}H${WIDTH - RIGHT}" stroke="#dde2e9"/>${text(LEFT - 8, y(10 * i) + 4, 10 * i, "end")}`,
  );
  const lines = series.map(([name, values], s) => {
    const stroke = `stroke="${COLOURS[s]}" stroke-width="2" stroke-dasharray="${DASHES[s]}" fill="none"`;
    const dots = values
      .map((value, i) => `<circle cx="${x(i)}" cy="${y(value)}" r="3" fill="${COLOURS[s]}"/>`)
      .join("");
    const key = `<path d="M${WIDTH - RIGHT + 12} ${TOP + 20 * s}h28" ${stroke}/>${text(WIDTH - RIGHT + 46, TOP + 20 * s + 4, name, "start")}`;
    return `<path d="M${values.map((value, i) => `${x(i)} ${y(value)}`).join("L")}" ${stroke}/>${dots}${key}`;
  });
  const parts = [
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    text(LEFT, 20, title, "start"),
    ...grid,
    ...categories.map((name, i) => text(x(i), HEIGHT - 18, name, "middle")),
    ...lines,
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="12">\n${parts.join("\n")}\n</svg>\n`;
}
