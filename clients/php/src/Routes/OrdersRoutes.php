<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Request;
use Sekali\Pages;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type Checkout from Shapes
 * @phpstan-import-type JobView from Shapes
 * @phpstan-import-type OrderView from Shapes
 * @phpstan-import-type PaymentReceipt from Shapes
 * @phpstan-import-type Purchase from Shapes
 * @phpstan-import-type QueuedReceipt from Shapes
 */
trait OrdersRoutes
{
    /**
     * Order a cart, once.
     *
     * `POST /checkout`
     *
     * @param Checkout $params
     * @return PaymentReceipt
     */
    public function checkout(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'checkout',
            'POST',
            '/checkout',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['transaction_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Buy a product at the server's price.
     *
     * `POST /products/{id}/purchase`
     *
     * @param Purchase $params
     * @return PaymentReceipt|QueuedReceipt
     */
    public function purchase(
        string|int $id,
        array $params,
        string $idempotencyKey,
        string|null $prefer = null,
    ): array {
        $request = new Request(
            'purchase',
            'POST',
            '/products/%s/purchase',
            [$id],
            body: $params,
            idempotencyKey: $idempotencyKey,
            prefer: $prefer,
            marks: ['transaction_id', 'job_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * List orders.
     *
     * `GET /orders`
     *
     * @param array{
     *     user_id?: string,
     *     reference?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<OrderView>
     */
    public function listOrders(array $params = []): Pages
    {
        $request = new Request('listOrders', 'GET', '/orders', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Read an order.
     *
     * `GET /orders/{id}`
     *
     * @return OrderView
     */
    public function getOrder(string|int $id): array
    {
        $request = new Request('getOrder', 'GET', '/orders/%s', [$id], marks: ['order_id']);

        return $this->send($request)->json();
    }

    /**
     * Read the outcome of a queued purchase.
     *
     * `GET /jobs/{id}`
     *
     * @return JobView
     */
    public function getJob(string|int $id): array
    {
        $request = new Request('getJob', 'GET', '/jobs/%s', [$id], marks: ['job_id']);

        return $this->send($request)->json();
    }

    /**
     * List queued purchases.
     *
     * `GET /jobs`
     *
     * @param array{
     *     status?: 'queued'|'succeeded'|'failed'|'parked',
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<JobView>
     */
    public function listJobs(array $params = []): Pages
    {
        $request = new Request('listJobs', 'GET', '/jobs', query: $params, marks: ['data']);

        return $this->pages($request);
    }
}
