import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError } from "../errors.ts";
import { plainValue, type Row, type Values } from "./rows.ts";

export async function* readParquet(bytes: Buffer, name: string): AsyncGenerator<Row[]> {
  const file = new Uint8Array(bytes).buffer;
  try {
    const metadata = parquetMetadata(file);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
      yield rows.map((values, i) => ({ line: rowStart + i + 1, values: plainValue(values) as Values }));
      rowStart = rowEnd;
    }
  } catch (error) {
    throw new InputError(`${name} is not a readable Parquet file (${(error as Error).message}). Export it again.`);
  }
}
