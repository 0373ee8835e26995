// The AI SDK is imported on demand, so esbuild defers the Zod modules that it shares with us, and then fails to start
// them for an import of plain `zod`. Using the SDK's entry to Zod first makes it do so.
import { config } from 'zod/v4';

config();
