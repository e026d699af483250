import { ModelKeys } from "~/features/models/ModelKeys";
import { SettingsPage } from "./SettingsPage";

export default function ModelSettings() {
  return (
    <SettingsPage>
      <ModelKeys />
    </SettingsPage>
  );
}
