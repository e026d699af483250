import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { precompress } from "./scripts/precompress.js";

const server = process.env.NIGHTDESK_URL ?? "http://127.0.0.1:8420";

export default defineConfig({
  plugins: [react(), precompress()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../backend/nightdesk/static",
    emptyOutDir: true,
    // The first versions with light-dark() and popovers.
    target: ["chrome123", "firefox125", "safari17.5"],
    // The CSP refuses data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // Awaiting a translation would otherwise break what the first paint needs into dozens of files.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: "app", tags: ["$initial"] }] } } },
  },
  server: {
    // The Host header is kept, so that the server sees same-origin requests.
    proxy: { "^/(graphql|mcp|files/|sign-in/.)": { target: server, ws: true } },
  },
});
