"use client";

import { Search as SearchIcon, SlidersHorizontal, X } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type FormEvent, useState, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import { type Filter, linkTo } from "./labels";

interface Props {
  path: string;
  /** The filters in the URL. */
  given: Record<string, string>;
  filters: Filter[];
  placeholder: string;
}

/** The URL holds timestamps, so that a link means the same in every time zone. The form shows them as local dates. */
function dayOf(value: string): string {
  const date = new Date(value);
  if (!value.includes("T") || Number.isNaN(date.getTime())) return value;
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
const momentOf = (day: string, edge: "start" | "end") =>
  new Date(`${day}T${edge === "start" ? "00:00" : "23:59:59.999"}`).toISOString();

function Control({ filter: { name, label, options, day }, value = "" }: { filter: Filter; value?: string }) {
  if (day)
    return (
      <Field
        type="date"
        className="px-1.5!"
        min="1971-01-01"
        max="2999-12-31"
        {...{ name, label }}
        defaultValue={dayOf(value)}
      />
    );
  if (!options) return <Field {...{ name, label }} autoCapitalize="none" defaultValue={value} />;
  return (
    <Select {...{ name, label }} defaultValue={value}>
      {[...new Map([["", "Any"], ...(value ? [[value, value] as const] : []), ...options])].map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </Select>
  );
}

export function Search({ path, given, filters, placeholder }: Props) {
  const router = useRouter();
  const hydrated = useHydrated();
  const [open, setOpen] = useState(false);
  const [loading, load] = useTransition();
  // Typed text is kept through a live refresh, and replaced when the URL's query changes.
  const [typed, setTyped] = useState({ over: given.q, text: given.q ?? "" });
  if (typed.over !== given.q) setTyped({ over: given.q, text: given.q ?? "" });

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget)].map(([name, entry]) => {
      const [value, day] = [String(entry).trim(), filters.find((filter) => filter.name === name)?.day];
      return [name, value && day ? momentOf(value, day) : value];
    });
    setOpen(false);
    load(() => router.push(linkTo(path, { ...given, q: typed.text.trim(), ...Object.fromEntries(fields) })));
  }

  const inForce = Object.entries(given).filter(([name]) => name !== "q");
  function describe(name: string, value: string): string {
    const filter = filters.find((one) => one.name === name);
    if (filter?.day) return `${filter.label} ${hydrated ? dayOf(value) : value.slice(0, 10)}`;
    if (name === "runId") return "One run";
    if (name === "ancestorId") return "Child runs of one run";
    return `${filter?.label ?? name}: ${filter?.options?.find(([option]) => option === value)?.[1] ?? value}`;
  }
  return (
    <search className="block">
      <form action={path} onSubmit={submit} className="grid grid-cols-[1fr_auto_auto] gap-2">
        <Field
          type="search"
          name="q"
          label="Search"
          hideLabel
          maxLength={500}
          autoCapitalize="none"
          enterKeyHint="search"
          placeholder={placeholder}
          className="bg-card!"
          value={typed.text}
          onChange={({ target }) => setTyped({ over: given.q, text: target.value })}
        />
        <Button type="submit" aria-label="Find" busy={loading || !hydrated} className="px-0!">
          <SearchIcon aria-hidden className="size-4" />
        </Button>
        <Button busy={!hydrated} onClick={() => setOpen(true)} className="max-sm:px-0!">
          <SlidersHorizontal aria-hidden className="size-4" />
          <span className="max-sm:sr-only">Filters</span>
        </Button>
      </form>
      <ul aria-label="Filters in force" className="mt-1 flex flex-wrap gap-x-1.5 empty:hidden">
        {inForce.map(([name, value]) => (
          <li key={name} className="min-w-0">
            <Link
              prefetch={false}
              href={linkTo(path, { ...given, [name]: "" })}
              className="flex min-h-11 items-center rounded-full"
            >
              <span className="flex min-w-0 items-center gap-1 rounded-full bg-ink py-1.5 pr-2 pl-3 text-page text-sm">
                <span className="sr-only">Remove </span>
                <span className="truncate">{describe(name, value)}</span>
                <X aria-hidden className="size-3.5" />
              </span>
            </Link>
          </li>
        ))}
      </ul>
      <Dialog open={open} onClose={() => setOpen(false)} title="Filters">
        <form onSubmit={submit} className="grid grid-cols-2 gap-3">
          {filters.map((filter) => (
            <Control key={filter.name} filter={filter} value={given[filter.name]} />
          ))}
          <Button type="submit" variant="primary" className="col-span-2 mt-1">
            Apply
          </Button>
        </form>
      </Dialog>
    </search>
  );
}
