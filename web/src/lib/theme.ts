import { remembered } from "./storage";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

// public/theme.js reads the same key before the first paint.
const chosen = remembered("theme");

export const currentTheme = (): Theme => THEMES.find((theme) => theme === chosen.get()) ?? "system";

export function setTheme(theme: Theme) {
  chosen.set(theme);
  document.documentElement.dataset.theme = theme;
}
