import { useSyncExternalStore } from "react";

const never = () => () => {};

/** False on the server and until the page's scripts run. */
export const useHydrated = () =>
  useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
