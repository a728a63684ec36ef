<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Format;
use Sekali\Http\Request;
use Sekali\Pages;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type CreatedWebhook from Shapes
 * @phpstan-import-type Delivery from Shapes
 * @phpstan-import-type NewWebhook from Shapes
 * @phpstan-import-type Webhook from Shapes
 * @phpstan-import-type WebhookEdit from Shapes
 */
trait WebhooksRoutes
{
    /**
     * List endpoints.
     *
     * `GET /webhooks`
     *
     * @param array{limit?: int, cursor?: string} $params
     * @return Pages<Webhook>
     */
    public function listWebhooks(array $params = []): Pages
    {
        $request = new Request('listWebhooks', 'GET', '/webhooks', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Register an endpoint for the events from now on.
     *
     * `POST /webhooks`
     *
     * @param NewWebhook $params
     * @return CreatedWebhook
     */
    public function createWebhook(array $params): array
    {
        $request = new Request('createWebhook', 'POST', '/webhooks', body: $params, marks: ['webhook_id']);

        return $this->send($request)->json();
    }

    /**
     * Delete an endpoint and its deliveries.
     *
     * `DELETE /webhooks/{id}`
     */
    public function deleteWebhook(string|int $id): void
    {
        $request = new Request('deleteWebhook', 'DELETE', '/webhooks/%s', [$id], answer: Format::Nothing);

        $this->send($request);
    }

    /**
     * Read an endpoint.
     *
     * `GET /webhooks/{id}`
     *
     * @return Webhook
     */
    public function getWebhook(string|int $id): array
    {
        $request = new Request('getWebhook', 'GET', '/webhooks/%s', [$id], marks: ['webhook_id']);

        return $this->send($request)->json();
    }

    /**
     * Move, filter, disable or enable an endpoint.
     *
     * `PATCH /webhooks/{id}`
     *
     * @param WebhookEdit $params
     * @return Webhook
     */
    public function editWebhook(string|int $id, array $params = [], string|int|null $ifMatch = null): array
    {
        $request = new Request(
            'editWebhook',
            'PATCH',
            '/webhooks/%s',
            [$id],
            body: $params,
            ifMatch: $ifMatch,
            marks: ['webhook_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * List deliveries.
     *
     * `GET /webhook-deliveries`
     *
     * @param array{
     *     status?: 'pending'|'delivered'|'failed',
     *     webhook_id?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<Delivery>
     */
    public function listDeliveries(array $params = []): Pages
    {
        $request = new Request('listDeliveries', 'GET', '/webhook-deliveries', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Send a delivery again, now or when its endpoint's pause ends.
     *
     * `POST /webhook-deliveries/{id}/redeliver`
     *
     * @return Delivery
     */
    public function redeliver(string|int $id): array
    {
        $request = new Request('redeliver', 'POST', '/webhook-deliveries/%s/redeliver', [$id], marks: ['delivery_id']);

        return $this->send($request)->json();
    }
}
