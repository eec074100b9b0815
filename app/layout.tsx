import type { Metadata, Viewport } from "next";
import type { ReactNode } from "react";
import "./globals.css";

// Each page carries its own nonce, so none can be rendered ahead of time.
export const dynamic = "force-dynamic";

export const metadata: Metadata = {
  robots: { index: false },
};

export const viewport: Viewport = {
  viewportFit: "cover",
  interactiveWidget: "resizes-content",
  themeColor: [
    { media: "(prefers-color-scheme: light)", color: "#f6f5f1" },
    { media: "(prefers-color-scheme: dark)", color: "#121211" },
  ],
};

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <head>
        <link rel="icon" href="/icon.svg" />
      </head>
      <body>{children}</body>
    </html>
  );
}
