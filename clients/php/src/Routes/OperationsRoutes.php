<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Routes;

use Sekali\Http\Request;
use Sekali\Shapes;

/**
 * A part of `Client`.
 *
 * @phpstan-import-type KeyReceipt from Shapes
 * @phpstan-import-type OperationView from Shapes
 */
trait OperationsRoutes
{
    /**
     * Read the answer that an idempotency key got, without performing anything.
     *
     * `GET /operations/{key}`
     *
     * @return OperationView
     */
    public function getOperation(string|int $key): array
    {
        $request = new Request('getOperation', 'GET', '/operations/%s', [$key], marks: ['idempotency_key']);

        return $this->send($request)->json();
    }

    /**
     * Make sure that nothing is ever done under an idempotency key.
     *
     * `POST /operations/{key}/cancel`
     *
     * @return KeyReceipt
     */
    public function cancelOperation(string|int $key): array
    {
        $request = new Request('cancelOperation', 'POST', '/operations/%s/cancel', [$key], marks: ['idempotency_key']);

        return $this->send($request)->json();
    }
}
