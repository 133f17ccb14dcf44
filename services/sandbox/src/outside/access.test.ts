import { expect, test } from "vitest";
import { notAllowed } from "./access.ts";

test.each([
  ["pypi.org", 443, true, ["pypi.org", "files.pythonhosted.org"]],
  ["pypi.org", 443, false, ["pypi.org"]],
  ["example.com", 80, true, ["example.com"]],
  ["example.com", 8443, true, ["example.com:8443"]],
])("a package index is asked for with the host of its files, if that is lacking: %s", (host, port, lacks, asked) => {
  expect(notAllowed({ host, port }, "", () => lacks).needs?.map(({ target }) => target)).toEqual(asked);
});
