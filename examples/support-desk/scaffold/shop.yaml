openapi: 3.1.0
info: { title: The tea shop, version: "1" }
servers: [{ url: / }]
paths:
  /orders/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get:
      operationId: getOrder
      summary: An order, with its price and what has been refunded
      responses: { "200": { description: The order } }
    delete:
      operationId: deleteOrder
      summary: Deletes an order. No agent lists this, so none can call it.
      responses: { "204": { description: It is gone } }
  /refunds:
    post:
      operationId: refund
      summary: Pays money back to the customer
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [order, cents]
              properties: { order: { type: integer }, cents: { type: integer } }
      responses: { "201": { description: The refund } }
