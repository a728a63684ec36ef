<?php

declare(strict_types=1);

namespace Sekali\Laravel;

/** A genuine event from sekali. It can arrive more than once, so store `id` with whatever it makes you do. */
final class WebhookReceived
{
    /** @param array<string, mixed> $data */
    public function __construct(
        public readonly string $id,
        public readonly string $type,
        public readonly string $timestamp,
        public readonly array $data,
    ) {
    }

    /** Dispatches it by its class, and by a name such as `sekali.intent.paid`. */
    public function dispatch(): void
    {
        event($this);
        event("sekali.$this->type", [$this]);
    }
}
