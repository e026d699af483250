/** One remembered string. Where the browser refuses storage, it lasts as long as the page. */
export function remembered(name: string, area: "localStorage" | "sessionStorage" = "localStorage") {
  const key = `nightdesk.${name}`;
  let inMemory: string | null = null;
  return {
    get(): string | null {
      try {
        return window[area].getItem(key);
      } catch {
        return inMemory;
      }
    },
    set(value: string | null) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, value);
      } catch {
        inMemory = value;
      }
    },
  };
}
