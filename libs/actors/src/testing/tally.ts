import { z } from "zod";

/**
 * An actor that journals each word that it is sent, and can forward it. `hooks.beforeCommit(actor, letter)` runs first,
 * so that a test can hold a run at the point that it is about.
 */
export function tally(role, hooks = {}) {
  return {
    role,
    entry: z.string(),
    message: z.object({ word: z.string(), forward: z.array(z.string()).optional(), at: z.number().optional() }),
    initial: () => [],
    apply(words, word) {
      words.push(word);
    },
    async run(actor) {
      for (const letter of actor.inbox) {
        await hooks.beforeCommit?.(actor, letter);
        const { word, forward = [], at } = letter.body;
        const send = forward.map((to) => ({ to: { role, actor: to }, id: letter.id, body: { word }, at }));
        await actor.commit({ take: [letter], entries: [word], send });
      }
    },
  };
}

export async function wordsOf(bus, address) {
  const records = await Array.fromAsync(bus.journals.read(address));
  return records.flatMap((record) => record.step?.entries ?? []);
}
