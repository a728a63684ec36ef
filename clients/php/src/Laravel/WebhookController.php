<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Illuminate\Http\Request;
use Illuminate\Http\Response;
use Sekali\InvalidSignature;
use Sekali\Webhook;

final class WebhookController
{
    /** A listener that throws makes the answer a 500, so sekali sends the event again. */
    public function __invoke(Request $request): Response
    {
        $secrets = array_map(trim(...), explode(',', (string) config('sekali.webhook_secret')));
        try {
            $event = Webhook::verify($request->getContent(), $request->headers->all(), $secrets);
        } catch (InvalidSignature $error) {
            return new Response($error->getMessage(), 400, ['Content-Type' => 'text/plain']);
        }
        (new WebhookReceived($event['event_id'], $event['type'], $event['timestamp'], $event['data']))->dispatch();

        return new Response('', 204);
    }
}
