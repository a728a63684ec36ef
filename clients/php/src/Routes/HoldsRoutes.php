<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Request;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type Capture from Shapes
 * @phpstan-import-type HoldReceipt from Shapes
 * @phpstan-import-type HoldView from Shapes
 * @phpstan-import-type PaymentReceipt from Shapes
 * @phpstan-import-type PlaceHold from Shapes
 * @phpstan-import-type Release from Shapes
 */
trait HoldsRoutes
{
    /**
     * Reserve money in a wallet.
     *
     * `POST /holds`
     *
     * @param PlaceHold $params
     * @return HoldReceipt
     */
    public function placeHold(array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'placeHold',
            'POST',
            '/holds',
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['hold_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Pay revenue from a hold, and free the rest of it.
     *
     * `POST /holds/{id}/capture`
     *
     * @param Capture $params
     * @return PaymentReceipt
     */
    public function captureHold(string|int $id, array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'captureHold',
            'POST',
            '/holds/%s/capture',
            [$id],
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['transaction_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Free all of a hold.
     *
     * `POST /holds/{id}/release`
     *
     * @param Release $params
     * @return HoldReceipt
     */
    public function releaseHold(string|int $id, array $params, string $idempotencyKey): array
    {
        $request = new Request(
            'releaseHold',
            'POST',
            '/holds/%s/release',
            [$id],
            body: $params,
            idempotencyKey: $idempotencyKey,
            marks: ['hold_id'],
        );

        return $this->send($request)->json();
    }

    /**
     * Read a hold.
     *
     * `GET /holds/{id}`
     *
     * @return HoldView
     */
    public function getHold(string|int $id): array
    {
        $request = new Request('getHold', 'GET', '/holds/%s', [$id], marks: ['hold_id']);

        return $this->send($request)->json();
    }
}
