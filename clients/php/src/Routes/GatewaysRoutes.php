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
 * @phpstan-import-type Apply from Shapes
 * @phpstan-import-type CreateIntent from Shapes
 * @phpstan-import-type Difference from Shapes
 * @phpstan-import-type Explanation from Shapes
 * @phpstan-import-type IntentView from Shapes
 * @phpstan-import-type NotificationDetail from Shapes
 * @phpstan-import-type NotificationView from Shapes
 * @phpstan-import-type Reconciliation from Shapes
 * @phpstan-import-type RunView from Shapes
 */
trait GatewaysRoutes
{
    /**
     * List top-up intents.
     *
     * `GET /topup-intents`
     *
     * @param array{
     *     user_id?: string,
     *     status?: 'pending'|'paid'|'reversed',
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<IntentView>
     */
    public function listIntents(array $params = []): Pages
    {
        $request = new Request('listIntents', 'GET', '/topup-intents', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Announce a top-up that a gateway will pay.
     *
     * `POST /topup-intents`
     *
     * @param CreateIntent $params
     * @return IntentView
     */
    public function createIntent(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'createIntent',
            'POST',
            '/topup-intents',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['intent_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Read whether an intent is paid.
     *
     * `GET /topup-intents/{id}`
     *
     * @return IntentView
     */
    public function getIntent(string|int $id): array
    {
        $request = new Request('getIntent', 'GET', '/topup-intents/%s', [$id], marks: ['intent_id']);

        return $this->send($request)->json();
    }

    /**
     * List what gateways have said.
     *
     * `GET /gateway-notifications`
     *
     * @param array{
     *     status?: 'unapplied'|'applied'|'dismissed',
     *     intent_id?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<NotificationDetail>
     */
    public function listNotifications(array $params = []): Pages
    {
        $request = new Request('listNotifications', 'GET', '/gateway-notifications', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Try again to apply a notification.
     *
     * `POST /gateway-notifications/{id}/retry`
     *
     * @return NotificationView
     */
    public function retryNotification(string|int $id): array
    {
        $request = new Request(
            'retryNotification',
            'POST',
            '/gateway-notifications/%s/retry',
            [$id],
            marks: ['notification_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Credit a held payment, for no more than was paid.
     *
     * `POST /gateway-notifications/{id}/apply`
     *
     * @param Apply $params
     * @return NotificationView
     */
    public function applyNotification(string|int $id, array $params = []): array
    {
        $request = new Request(
            'applyNotification',
            'POST',
            '/gateway-notifications/%s/apply',
            [$id],
            body: $params,
            marks: ['notification_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Close a notification without applying it.
     *
     * `POST /gateway-notifications/{id}/dismiss`
     *
     * @return NotificationView
     */
    public function dismissNotification(string|int $id): array
    {
        $request = new Request(
            'dismissNotification',
            'POST',
            '/gateway-notifications/%s/dismiss',
            [$id],
            marks: ['notification_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Read a notification, with the intent that it names.
     *
     * `GET /gateway-notifications/{id}`
     *
     * @return NotificationDetail
     */
    public function getNotification(string|int $id): array
    {
        $request = new Request(
            'getNotification',
            'GET',
            '/gateway-notifications/%s',
            [$id],
            marks: ['notification_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * List the files that were compared.
     *
     * `GET /reconciliations`
     *
     * @param array{from?: string, to?: string, limit?: int, cursor?: string} $params
     * @return Pages<RunView>
     */
    public function listReconciliations(array $params = []): Pages
    {
        $request = new Request('listReconciliations', 'GET', '/reconciliations', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Compare a gateway's or a bank's report with the ledger.
     *
     * `POST /reconciliations`
     *
     * @param array{
     *     gateway: 'midtrans'|'xendit'|'stripe'|'other',
     *     from?: string,
     *     to?: string,
     *     timezone?: string,
     *     locale?: 'id'|'en',
     *     currency?: string,
     *     id_column?: string,
     *     amount_column?: string,
     *     date_column?: string,
     *     fee_column?: string,
     *     status_column?: string,
     *     paid_status?: string,
     *     source?: string,
     *     name?: string,
     *     dry_run?: bool,
     * } $params
     * @return Reconciliation
     */
    public function reconcile(string $contents, array $params): array
    {
        $request = new Request(
            'reconcile',
            'POST',
            '/reconciliations',
            body: $contents,
            query: $params,
            marks: ['gateway'],
        );

        return $this->send($request)->json();
    }

    /**
     * Read a run, and what has become of its differences.
     *
     * `GET /reconciliations/{id}`
     *
     * @return Reconciliation
     */
    public function getReconciliation(string|int $id): array
    {
        $request = new Request('getReconciliation', 'GET', '/reconciliations/%s', [$id], marks: ['gateway']);

        return $this->send($request)->json();
    }

    /**
     * List the differences of all runs, each once.
     *
     * `GET /differences`
     *
     * @param array{
     *     status?: 'open'|'settled',
     *     gateway?: 'midtrans'|'xendit'|'stripe'|'other',
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<Difference>
     */
    public function listDifferences(array $params = []): Pages
    {
        $request = new Request('listDifferences', 'GET', '/differences', query: $params, marks: ['data']);

        return $this->pages($request);
    }

    /**
     * Settle a difference with a note.
     *
     * `POST /differences/{id}/settle`
     *
     * @param Explanation $params
     * @return Difference
     */
    public function settleDifference(string|int $id, array $params): array
    {
        $request = new Request(
            'settleDifference',
            'POST',
            '/differences/%s/settle',
            [$id],
            body: $params,
            marks: ['kind'],
        );

        return $this->send($request)->json();
    }
}
