export function Logo() {
  return (
    <span className="flex items-center gap-2.5 font-bold text-lg tracking-tight">
      <svg aria-hidden viewBox="0 0 64 64" className="size-7">
        <rect width="64" height="64" rx="14" className="fill-ink" />
        <path d="M47 24a17 17 0 1 0 2 9" fill="none" strokeWidth="6" strokeLinecap="round" className="stroke-page" />
        <circle cx="32" cy="32" r="6" fill="#3fb87f" />
      </svg>
      Loopwatch
    </span>
  );
}
