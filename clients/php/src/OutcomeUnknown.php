<?php

declare(strict_types=1);

namespace Sekali;

use LogicException;
use Throwable;

/**
 * A write got no verdict: it may have happened, and it may still happen.
 *
 * Send it again under the same key, or call `cancel()`. A new key could pay twice.
 *
 * @phpstan-import-type OperationView from Shapes
 */
final class OutcomeUnknown extends SekaliException
{
    /** @param string|null $idempotencyKey Null on a route that takes no key. */
    public function __construct(
        private readonly Client $client,
        string $route,
        public readonly ?string $idempotencyKey,
        Throwable $cause,
    ) {
        $advice = $idempotencyKey === null
            ? 'Check whether it took effect.'
            : "Send it again with the key \"$idempotencyKey\", or cancel that key.";
        parent::__construct("The outcome of $route is unknown. $advice Cause: {$cause->getMessage()}", 0, $cause);
    }

    /** @return OperationView|null Null settles nothing, because the request may still be on its way. */
    public function lookUp(): ?array
    {
        return $this->client->lookUp($this->key());
    }

    /** Returns true if the operation will never happen, and false if it already has. */
    public function cancel(): bool
    {
        return $this->client->cancel($this->key());
    }

    private function key(): string
    {
        return $this->idempotencyKey ?? throw new LogicException('This route has no key to look up or cancel.');
    }
}
