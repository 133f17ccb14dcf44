import { fullNameOf, type ModelSpec } from "@cuebus/protocol";

/** A follow-up's model. Its history goes to another company only if it is `asked` to, and never because a setting changed. */
export function modelAfter(earlier: ModelSpec, configured: ModelSpec, asked: string | undefined): ModelSpec {
  const isNamesake = configured.endpoint === earlier.endpoint && configured.name === earlier.name;
  // A replica that lacks a named provider takes `PROVIDER/MODEL` for a model of another server.
  const lacksProvider = earlier.endpoint !== undefined && asked?.trim() === fullNameOf(earlier);
  if (!isNamesake) return asked === undefined || lacksProvider ? earlier : configured;
  // A task of 0.1.0 has no owner, and of most servers no dialect.
  const isFrozenWhole = earlier.owner !== undefined;
  const hasMoved =
    earlier.isOnThisMachine !== configured.isOnThisMachine ||
    (isFrozenWhole ? earlier.owner !== configured.owner : earlier.provider !== configured.provider);
  if (hasMoved && asked !== undefined) return configured;
  // A follow-up may be how a user goes on after correcting a setting.
  const speaksOtherwise = earlier.provider !== configured.provider || earlier.dialect !== configured.dialect;
  if (isFrozenWhole && !hasMoved && speaksOtherwise) return configured;
  const { window, prices, reportsCost } = configured;
  return { ...earlier, window, prices, reportsCost };
}
