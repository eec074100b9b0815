"use client";

import Link from "next/link";
import { useState } from "react";
import { CardList } from "@/components/ui/card";
import { keyedByIndex } from "@/components/ui/keyed";
import { fileAnchor, type ListedFile } from "@/lib/present/changed-file";
import { plural } from "@/lib/text/format";
import { FileName } from "./file-name";

const ROW = "flex min-h-11 w-full items-center px-4 py-2 -outline-offset-2";
const PRESSED = `${ROW} hover:bg-page`;

interface Props {
  files: ListedFile[];
  /** The address of the Changes view. Each row then links to its file's diff. */
  href?: string;
  onChoose?: (path: string) => void;
  /** How many are listed before "Show all". */
  max?: number;
}

export function FileList({ files, href, onChoose, max = 8 }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll || files.length <= max + 1 ? files : files.slice(0, max);
  function row(file: ListedFile) {
    const name = <FileName file={file} />;
    if (onChoose) {
      return (
        <button type="button" className={PRESSED} onClick={() => onChoose(file.path)}>
          {name}
        </button>
      );
    }
    if (href === undefined) return <div className={ROW}>{name}</div>;
    return (
      <Link prefetch={false} href={`${href}#${fileAnchor(file.path)}`} className={PRESSED}>
        {name}
      </Link>
    );
  }
  const item = (file: ListedFile) => <li>{row(file)}</li>;
  return (
    <CardList>
      {keyedByIndex(shown.map(item))}
      {shown.length < files.length && (
        <li>
          <button type="button" className={`${PRESSED} text-muted text-sm`} onClick={() => setShowsAll(true)}>
            Show all {plural(files.length, "file")}
          </button>
        </li>
      )}
    </CardList>
  );
}
