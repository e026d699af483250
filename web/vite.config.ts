import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { precompress } from "./scripts/precompress.js";

const server = process.env.NIGHTDESK_URL ?? "http://127.0.0.1:8000";

export default defineConfig({
  plugins: [react(), precompress()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../backend/nightdesk/static",
    emptyOutDir: true,
    // The CSP refuses data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
  },
  server: {
    // The Host header is kept, so that the server sees same-origin requests.
    proxy: { "^/(graphql|mcp|files/|sign-in/.)": { target: server, ws: true } },
  },
});
