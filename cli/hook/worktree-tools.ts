// Built as a file of its own beside the hook, which loads it with `import()`: an ordinary tool call needs none of it.
export { describeCheck } from "../checks/run-checks";
export { runSavedChecks } from "../checks/run-saved";
export { followChanges, noteVisit } from "../worktree/moves";
export { previewPush } from "../worktree/push-preview";
export { beginSnapshots, reportSnapshot, takeSnapshot } from "../worktree/snapshot";
