// Runs before the first paint, so a chosen theme never flashes. It is a file because the CSP forbids inline script.
try {
  document.documentElement.dataset.theme = localStorage.getItem("nightdesk.theme") ?? "system";
} catch {
  // Storage is switched off: the system's theme applies.
}
