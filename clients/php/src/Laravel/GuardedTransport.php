<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Sekali\Http\Request;
use Sekali\Http\Response;
use Sekali\Http\Transport;

/** @internal */
final class GuardedTransport implements Transport
{
    public function __construct(private readonly Transport $inner)
    {
    }

    public function send(Request $request): Response
    {
        if ($request->idempotencyKey !== null) {
            app(TransactionGuard::class)->check($request->operation);
        }

        return $this->inner->send($request);
    }
}
