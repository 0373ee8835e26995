import { defineConfig } from 'vitest/config';

const shared = { globalSetup: 'test/support/shared-server.ts', testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/{real,faults}/**'] } },
      { test: { ...shared, name: 'real', include: ['test/real/*.test.ts'], testTimeout: 180_000 } },
      { test: { ...shared, name: 'faults', include: ['test/faults/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
