export function run(_o: unknown): void {}
