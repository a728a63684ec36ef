<?php

declare(strict_types=1);

return [
    'url' => env('SEKALI_URL', 'http://127.0.0.1:8080'),

    // From `sekali keys create --scope write`.
    'secret' => env('SEKALI_API_KEY'),

    // Seconds for each attempt.
    'timeout' => 10,

    'max_attempts' => 5,

    // The route exists once there is a secret. Put a comma between two while you replace an endpoint.
    'webhook_secret' => env('SEKALI_WEBHOOK_SECRET'),
    'webhook_path' => 'sekali/webhook',
];
