/** Which steps of the first set-up are done. */
export type Checklist = Record<"agent" | "check" | "phone" | "push", boolean>;
