// Preloaded, this makes Node say that it runs on Windows.
Object.defineProperty(process, "platform", { value: "win32" });
