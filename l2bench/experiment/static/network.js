// Requests that outlast a lost connection or a restart of the server. All may be sent twice.

const banner = document.getElementById("offline");
let failing = 0;

export const isOffline = () => failing > 0;
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

class Refusal extends Error {}

async function attempt(address, options, read, patience) {
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(patience) });
  if (response.ok) return response[read]();
  const passing = response.status >= 500 || [408, 429].includes(response.status);
  throw new (passing ? Error : Refusal)(`${address}: ${response.status}`);
}

export async function request(address, options = {}, read = "json") {
  let failures = 0;
  try {
    for (;;) {
      try {
        return await attempt(address, options, read, 10_000 * (failures + 1));
      } catch (error) {
        if (error instanceof Refusal) throw error;
        if (!failures++) failing++;
        banner.hidden = false;
        await sleep(Math.min(250 * failures, 3000));
      }
    }
  } finally {
    if (failures) failing--;
    banner.hidden = !failing;
  }
}
