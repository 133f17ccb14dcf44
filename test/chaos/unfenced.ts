// Preloaded into a process, this takes the fence out: an append is made after whatever the journal now ends with, and
// a run is not told that another has written there.
import { Journals } from "../../libs/actors/src/journal/journals.ts";

const { append } = Journals.prototype;

Journals.prototype.append = async function (key, _head, json) {
  for (;;) {
    try {
      return await append.call(this, key, await this.lastSequence(key), json);
    } catch (error) {
      if (!error.message.includes("wrong last sequence")) throw error;
    }
  }
};
Journals.prototype.listen = () => () => {};
