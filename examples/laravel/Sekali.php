<?php

declare(strict_types=1);

namespace App\Services;

use Illuminate\Http\Client\RequestException;
use Illuminate\Support\Facades\Http;
use Throwable;

final class Sekali
{
    public function __construct(private string $url, private string $secret)
    {
    }

    /**
     * Sends one operation, and retries it with the same key until the server gives a verdict.
     *
     * Build the key from a record of your own, such as "invoice-1001", so that it is the same when
     * your job or request runs again. Any exception but a 4xx leaves the outcome unknown: call again later.
     *
     * @param array<string, mixed> $body
     * @return array<string, mixed>
     * @throws RequestException with the refusal in `$error->response->json('code')`
     */
    public function post(string $path, string $key, array $body): array
    {
        return Http::baseUrl($this->url)
            ->withToken($this->secret)
            ->withHeaders(['Idempotency-Key' => $key])
            ->timeout(10)
            ->retry(5, 1000, fn (Throwable $error): bool => ! self::isRefusal($error))
            ->post($path, $body)
            ->throw()
            ->json();
    }

    public static function isRefusal(Throwable $error): bool
    {
        return $error instanceof RequestException
            && $error->response->clientError()
            && ! in_array($error->response->status(), [408, 429], true);
    }
}
