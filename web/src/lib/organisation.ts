import { remembered } from "./storage";

const ofThisTab = remembered("organisation", "sessionStorage");

/** The id that this tab sends with each request. Null means the viewer's first organisation. */
export const tabOrganisation = ofThisTab.get;
export const setTabOrganisation = ofThisTab.set;

/** Takes the organisation from a link's `?org=`, and removes that from the address. */
export function adoptLinkedOrganisation() {
  const url = new URL(location.href);
  const id = url.searchParams.get("org");
  if (id === null) return;
  // It travels in a header, where other characters would make every request throw.
  if (/^[\w-]+$/.test(id)) ofThisTab.set(id);
  url.searchParams.delete("org");
  history.replaceState(null, "", url);
}

/** Loads the page afresh, so that nothing read as another user or organisation stays in memory. */
export function restartIn(organisationId: string | null, path = "/inbox") {
  // It travels in the address, where a read that is still under way cannot overwrite it.
  if (!organisationId) ofThisTab.set(null);
  location.assign(organisationId ? `${path}?org=${organisationId}` : path);
}
