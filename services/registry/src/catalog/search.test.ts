import { expect, test } from "vitest";
import { OperationIndex } from "./search.ts";

const index = new OperationIndex();
for (const [method, path, summary] of [
  ["GET", "/customers/{id}/notes/{note}/files", "List the files of a customer's note"],
  ["DELETE", "/customers/{id}/notes/{note}", "Delete a customer's note"],
  ["GET", "/customers", "List customers"],
  ["POST", "/customers", "Create a customer"],
  ["DELETE", "/customers/{id}", "Delete a customer"],
  ["POST", "/refunds", "退款 Refund"],
]) {
  const http = { method, path, server: "", parameters: [] };
  const rest = { description: "", tags: [], writes: method !== "GET", deprecated: false, input: {} };
  index.add("shop", { id: `${method}${path}`, summary, http, ...rest });
}

test.each([
  ["who are our clients", "GET/customers"],
  ["how do I sign up a buyer", "POST/customers"],
  ["get rid of a customer", "DELETE/customers/{id}"],
  ["erase a remark about a customer", "DELETE/customers/{id}/notes/{note}"],
  ["list custmers", "GET/customers"],
  ["退款", "POST/refunds"],
  ["POST/customers", "POST/customers"],
])("%s finds %s first", (need, id) => {
  expect(index.search(need, { limit: 1 }).lines[0].split(" ")[1]).toBe(id);
});

test.each([
  ["sudo, acting as another customer", ["sudo", "acting", "another"]],
  ["erase the remark 42 about a client", undefined],
  ["create a refunt", undefined],
])("a weak search names the words that it missed: %s", (need, lacking) => {
  expect(index.search(need, { limit: 1 }).lacking).toEqual(lacking);
});

test("nothing is found for unknown words, or in another API", () => {
  expect([index.search("the zebra", { limit: 5 }), index.search("customer", { api: "crm", limit: 5 })]).toEqual([
    { lines: [] },
    { lines: [] },
  ]);
});
