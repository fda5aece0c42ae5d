export function renderReport(d: unknown): string { return JSON.stringify(d); }
