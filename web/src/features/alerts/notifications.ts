import { remembered } from "~/lib/storage";
import { createStore } from "~/lib/store";

const choice = remembered("notifications");

export const canNotify = isSecureContext && "Notification" in window;
export const notifying = createStore(
  canNotify && choice.get() === "on" && Notification.permission === "granted",
);

/** Gives whether notifications are now on. The browser may ask first. */
export async function setNotifying(wanted: boolean) {
  const isOn = wanted && (await Notification.requestPermission()) === "granted";
  choice.set(isOn ? "on" : null);
  notifying.set(isOn);
  return isOn;
}
