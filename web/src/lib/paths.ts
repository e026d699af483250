/** The app's addresses. The server links to some of them, so they are as public as the API. */
export const paths = {
  inbox: "/inbox",
  signIn: "/sign-in",
  explorer: "/explorer",
  accountSettings: "/settings/account",
  organisationSettings: "/settings/organisation",
  workspaceSettings: (slug: string) => `/w/${slug}/settings`,
  reports: (slug: string) => `/w/${slug}/reports`,
  report: (slug: string, id: string) => `/w/${slug}/reports/${id}`,
  runs: (slug: string) => `/w/${slug}/runs`,
  run: (slug: string, id: string) => `/w/${slug}/runs/${id}`,
  issues: (slug: string) => `/w/${slug}/issues`,
  issue: (slug: string, id: string) => `/w/${slug}/issues/${id}`,
  studio: (slug: string) => `/w/${slug}/studio`,
  item: (slug: string, id: string) => `/w/${slug}/studio/items/${id}`,
  agents: (slug: string) => `/w/${slug}/agents`,
  agent: (slug: string, handle: string) => `/w/${slug}/agents/${handle}`,
};
