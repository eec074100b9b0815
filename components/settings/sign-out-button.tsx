"use client";

import { useState } from "react";
import { signOut } from "@/components/access/session";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/notice";

export function SignOutButton() {
  const [error, setError] = useState<string | null>(null);
  return (
    <div>
      <Button onClick={async () => setError(await signOut())}>Sign out</Button>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
