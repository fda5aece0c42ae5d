import { posix } from "node:path";
import { unzipSync } from "fflate";
import { SaxesParser } from "saxes";

/** What the cell reader does not tell of a sheet. */
export interface SheetLayout {
  isHidden: boolean;
  /** Merged ranges by their first column; all counted from 0, and `last` included. */
  merges: { column: number; first: number; last: number }[];
}

function elementsOf(xml: string, name: string): Record<string, string>[] {
  const found: Record<string, string>[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => {
    if (tag.name.split(":").at(-1) === name) found.push(tag.attributes);
  });
  parser.write(xml).close();
  return found;
}

/** By sheet name (ECMA-376 part 1, 18.2.19 and 18.3.1.54). */
export function sheetLayouts(workbook: Buffer): Map<string, SheetLayout> {
  const files = unzipSync(workbook, { filter: ({ name }) => /workbook\.xml|worksheets\/[^/]+$/.test(name) });
  const textOf = (path: string): string => new TextDecoder().decode(files[path]);
  const relations = elementsOf(textOf("xl/_rels/workbook.xml.rels"), "Relationship");
  return new Map(
    elementsOf(textOf("xl/workbook.xml"), "sheet").map((sheet) => {
      const target = relations.find(({ Id }) => Id === sheet["r:id"])?.Target ?? "";
      const ranges = textOf(posix.resolve("/xl", target).slice(1)).matchAll(
        /mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g,
      );
      const merges = [...ranges].map(([, letters, first, last]) => ({
        column: [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) - 1,
        first: +first - 1,
        last: +last - 1,
      }));
      return [sheet.name, { isHidden: /hidden/i.test(sheet.state ?? ""), merges }];
    }),
  );
}
