import { defineConfig } from "vitest/config";

const project = (name: string, include: string[], testTimeout: number) => ({
  test: { name, include, testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    projects: [
      project("unit", ["src/**/*.test.ts", "test/*.test.ts"], 120_000),
      project("browser", ["test/browser/*.test.ts"], 120_000),
      project("spark", ["test/spark/*.test.ts"], 900_000),
    ],
  },
});
