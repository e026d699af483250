import { useEffect } from "react";

const parts = { page: "", badge: 0 };

function useTitlePart<Part extends keyof typeof parts>(part: Part, value: (typeof parts)[Part]) {
  useEffect(() => {
    parts[part] = value;
    document.title = `${parts.badge ? `(${parts.badge}) ` : ""}${parts.page ? `${parts.page} · ` : ""}Nightdesk`;
  }, [part, value]);
}

export const usePageTitle = (page: string) => useTitlePart("page", page);
export const useTitleBadge = (count: number) => useTitlePart("badge", count);
