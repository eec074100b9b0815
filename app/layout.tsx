import type { Metadata, Viewport } from "next";
import type { ReactNode } from "react";
import { ForgetWhenSignedOut } from "@/components/shell/installed";
import { RememberTimeZone } from "@/components/shell/remember-time-zone";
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
        <link rel="apple-touch-icon" href="/icons/apple-180.png" />
        {/* With credentials, for a proxy that has a sign-in of its own. */}
        <link rel="manifest" href="/manifest.webmanifest" crossOrigin="use-credentials" />
        <meta name="apple-mobile-web-app-title" content="Loopwatch" />
      </head>
      <body>
        {children}
        <ForgetWhenSignedOut />
        <RememberTimeZone />
      </body>
    </html>
  );
}
