const PATHS = ["/", "/products", "/cart", "/api/checkout", "/search", "/products/42", "/api/checkout"];
const REQUESTS_AN_HOUR = 120;
const OUTAGE_HOUR = 14;

export const HOURS = Array.from({ length: 10 }, (_, index) => String(8 + index).padStart(2, "0"));

/** A made-up day of a shop's web server, in which checkout fails for a while. Its fields: time, client, path, status, ms. */
export function demoLog(): string {
  const lines = HOURS.flatMap((hour) =>
    Array.from({ length: REQUESTS_AN_HOUR }, (_, index) => {
      const path = PATHS[(index * 5 + Number(hour)) % PATHS.length];
      const isDown = Number(hour) === OUTAGE_HOUR && index >= 20 && index < 95 && path === "/api/checkout";
      const time = `${hour}:${String(index >> 1).padStart(2, "0")}:${String((index % 2) * 30 + (index % 29)).padStart(2, "0")}`;
      const client = `192.0.2.${1 + ((index * index + Number(hour)) % 23)}`;
      return `${time} ${client} ${path} ${isDown ? 502 : 200} ${isDown ? 30_000 : 20 + ((index * 37) % 180)}\n`;
    }),
  );
  return lines.join("");
}
