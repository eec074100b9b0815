import type { Detector } from "../steps/trouble";

export const editChurn: Detector = () => null;
