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
 * @phpstan-import-type EventView from Shapes
 */
trait EventsRoutes
{
    /**
     * List events, or follow them without gaps.
     *
     * `GET /events`
     *
     * @param array{
     *     order?: 'asc'|'desc',
     *     type?: (
     *         'anomaly.*'
     *         |'anomaly.audit_failed'
     *         |'anomaly.backup_failed'
     *         |'anomaly.clock_behind'
     *         |'anomaly.clock_leapt'
     *         |'anomaly.constraint'
     *         |'anomaly.gateway_mismatch'
     *         |'anomaly.stock_drop'
     *         |'anomaly.webhook_disabled'
     *         |'hold.*'
     *         |'hold.captured'
     *         |'hold.created'
     *         |'hold.expired'
     *         |'hold.released'
     *         |'intent.*'
     *         |'intent.paid'
     *         |'intent.reinstated'
     *         |'intent.reversed'
     *         |'job.*'
     *         |'job.failed'
     *         |'job.parked'
     *         |'job.succeeded'
     *         |'notification.*'
     *         |'notification.dismissed'
     *         |'notification.unapplied'
     *         |'operation.*'
     *         |'operation.cancelled'
     *         |'order.*'
     *         |'order.created'
     *         |'tier.*'
     *         |'tier.updated'
     *         |'transaction.*'
     *         |'transaction.capture'
     *         |'transaction.charge'
     *         |'transaction.expiry'
     *         |'transaction.fee'
     *         |'transaction.opening'
     *         |'transaction.order'
     *         |'transaction.refund'
     *         |'transaction.reinstatement'
     *         |'transaction.reversal'
     *         |'transaction.share'
     *         |'transaction.share_refund'
     *         |'transaction.topup'
     *         |'transaction.transfer'
     *         |'transaction.withdraw'
     *         |'wallet.*'
     *         |'wallet.indebted'
     *         |'wallet.low_balance'
     *         |'wallet.updated'
     *     ),
     *     reference?: string,
     *     from?: string,
     *     to?: string,
     *     limit?: int,
     *     cursor?: string,
     * } $params
     * @return Pages<EventView>
     */
    public function listEvents(array $params = []): Pages
    {
        $request = new Request('listEvents', 'GET', '/events', query: $params, marks: ['data']);

        return $this->pages($request);
    }
}
