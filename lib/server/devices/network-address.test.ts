import { expect, test } from "vitest";
import { phoneUrl, reachOf } from "@/lib/present/reach";
import { networkUrl } from "./network-address";

test.each([
  ["Wi-Fi over Docker's bridges", { docker0: "172.17.0.1", "br-1f": "172.18.0.1", wlan0: "10.0.0.7" }, "10.0.0.7"],
  ["the LAN over a VPN", { utun3: "10.8.0.2", tailscale0: "100.70.1.2", en0: "192.168.1.5" }, "192.168.1.5"],
  ["the LAN over a public address", { eth0: "203.0.113.9", eth1: "192.168.1.5" }, "192.168.1.5"],
  ["Wi-Fi over WSL's switch", { "vEthernet (WSL)": "172.20.0.1", "Wi-Fi": "192.168.0.9" }, "192.168.0.9"],
  ["a VPN when there is nothing else", { docker0: "172.17.0.1", tailscale0: "100.70.1.2" }, "100.70.1.2"],
  ["nothing when offline", { lo: "127.0.0.1", en0: "169.254.3.4", docker0: "172.17.0.1", en1: "fe80::1" }, null],
])("on every network, chooses %s", (_name, addresses, expected) => {
  const interfaces = Object.entries(addresses).map(([name, address]) => [
    name,
    [{ address, family: address.includes(":") ? "IPv6" : "IPv4" }],
  ]);
  expect(networkUrl("0.0.0.0", 4848, Object.fromEntries(interfaces))).toBe(expected && `http://${expected}:4848`);
});

test.each([
  ["127.0.0.1", null],
  ["localhost", null],
  ["::1", null],
  ["10.0.0.3", "http://10.0.0.3:4848"],
  ["fd00::3", "http://[fd00::3]:4848"],
])("bound to %s, offers only that", (host, expected) => {
  expect(networkUrl(host, 4848, { en0: [{ address: "192.168.1.5", family: "IPv4" }] })).toBe(expected);
});

test.each([
  ["machine", ["localhost", "app.localhost", "127.0.0.2", "[::1]"]],
  ["lan", ["192.168.1.5", "172.31.0.1", "10.1.2.3", "laptop", "laptop.local", "[fd00::3]"]],
  ["tailnet", ["100.64.0.1", "100.127.9.9", "laptop.tail1234.ts.net"]],
  ["internet", ["loopwatch.example.com", "172.32.0.1", "100.128.0.1", "10.example.com", "[2001:db8::1]"]],
])("tells what reaches the %s", (reach, hosts) => {
  expect(hosts.map((host) => reachOf(`http://${host}:4848`))).toEqual(hosts.map(() => reach));
});

test("a phone gets the public URL, else the visited one, and localhost only as a last resort", () => {
  const [local, named, onNetwork] = ["http://localhost:4848", "http://box.local:4848", "http://10.0.0.7:4848"];
  expect(phoneUrl({ publicUrl: "https://example.com", visited: named, onNetwork })).toBe("https://example.com");
  expect(phoneUrl({ publicUrl: null, visited: named, onNetwork })).toBe(named);
  expect(phoneUrl({ publicUrl: local, visited: local, onNetwork })).toBe(onNetwork);
  expect(phoneUrl({ publicUrl: null, visited: local, onNetwork: null })).toBe(local);
});
