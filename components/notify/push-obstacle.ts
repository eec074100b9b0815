import { isInstalled, isIos } from "@/components/ui/device";

export interface Browser {
  secure: boolean;
  /** An iPhone or iPad. */
  apple: boolean;
  /** Opened from the Home Screen. */
  installed: boolean;
  hasPush: boolean;
  blocked: boolean;
}

export interface Obstacle {
  why: string;
  advice: string;
}

export function thisBrowser(): Browser {
  const hasPush = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
  return {
    secure: isSecureContext,
    apple: isIos(),
    installed: isInstalled(),
    hasPush,
    blocked: hasPush && Notification.permission === "denied",
  };
}

/** The first thing that keeps push from working, or null. */
export function obstacleIn({ secure, apple, installed, hasPush, blocked }: Browser): Obstacle | null {
  if (!secure) {
    return {
      why: "Push needs HTTPS, and this address is plain HTTP",
      advice:
        "Give Loopwatch an HTTPS address, with Tailscale, Caddy or a tunnel, and open it there. Until then ntfy can buzz this device: an owner adds it under Settings, Notifications.",
    };
  }
  if (apple && !installed && !hasPush) {
    return {
      why: "On an iPhone or iPad, push works only from the Home Screen",
      advice:
        "Tap Share, then Add to Home Screen. Open Loopwatch from there, and turn push on under Settings, Notifications.",
    };
  }
  if (!hasPush) {
    const advice = apple ? "Update to iOS 16.4 or later" : "Leave private browsing, or try Chrome, Firefox or Safari";
    return { why: "This browser has no push", advice: `${advice}. Or use ntfy instead.` };
  }
  if (blocked) {
    const where = apple ? "the Settings app, under Notifications, Loopwatch" : "the browser's settings for this site";
    return { why: "Notifications are blocked", advice: `Allow them in ${where}, then come back here.` };
  }
  return null;
}
