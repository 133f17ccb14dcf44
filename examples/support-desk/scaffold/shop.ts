// The shop's API, as shop.yaml describes it. It pays every refund that it is sent, so a repeated one would show.
import express from "express";
import { z } from "zod";
import { listen } from "./listen.ts";

const Refund = z.object({ order: z.int(), cents: z.int().positive() });

export async function startShop() {
  const orders = new Map([[1042, { item: "blue teapot", cents: 2400, daysSinceDelivery: 0, refundedCents: 0 }]]);
  const refunds: z.infer<typeof Refund>[] = [];

  const app = express().use(express.json());
  app.get("/openapi.yaml", (_, response) => response.sendFile("shop.yaml", { root: import.meta.dirname }));
  app.get("/orders/:id", ({ params }, response) => {
    const order = orders.get(Number(params.id));
    response.status(order ? 200 : 404).json(order ?? { error: "There is no such order." });
  });
  app.delete("/orders/:id", ({ params }, response) =>
    response.sendStatus(orders.delete(Number(params.id)) ? 204 : 404),
  );
  app.post("/refunds", ({ body }, response) => {
    const refund = Refund.safeParse(body).data;
    const order = refund && orders.get(refund.order);
    if (!order) return response.status(400).json({ error: "A refund needs an order that exists, and cents above 0." });
    order.refundedCents += refund.cents;
    refunds.push(refund);
    return response.status(201).json(refund);
  });
  return { url: await listen(app), refunds };
}
