import { createStore } from "~/lib/store";

export type Toast = {
  id: number;
  message: string;
  failed?: boolean;
  action?: { label: string; run: () => Promise<unknown> };
};

const MAX_TOASTS = 3;
let nextId = 0;

export const toasts = createStore<Toast[]>([]);

export function toast(message: string, options: Pick<Toast, "action" | "failed"> = {}) {
  const id = nextId++;
  toasts.set([...toasts.get(), { id, message, ...options }].slice(-MAX_TOASTS));
  return id;
}

export const toastError = (error: Error) => toast(error.message, { failed: true });
export const dismiss = (id: number) => toasts.set(toasts.get().filter((shown) => shown.id !== id));
