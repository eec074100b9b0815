import { createContext, type ReactNode, useContext } from "react";

export interface Sheet {
  title: string;
  content: (close: () => void) => ReactNode;
}

export const OpenSheet = createContext((_sheet: Sheet) => {});

/** Opens a dialog that the layout renders, so that it stays when a live update takes away the card that opened it. */
export const useSheet = () => useContext(OpenSheet);
