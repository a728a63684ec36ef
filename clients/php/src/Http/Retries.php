<?php

declare(strict_types=1);

namespace Sekali\Http;

use Closure;
use Sekali\Client;
use Sekali\OutcomeUnknown;
use Sekali\Refusal;
use Sekali\SekaliException;
use Sekali\Unavailable;
use Throwable;

/**
 * Repeats a request until it has a verdict, and says honestly what is known when it has none.
 *
 * @internal
 */
final class Retries
{
    private const FIRST_WAIT_SECONDS = 0.25;
    private const LONGEST_WAIT_SECONDS = 4;
    private const LONGEST_RETRY_AFTER_SECONDS = 30;
    private const VERDICT_STATUSES = [402, 404, 409, 412, 422];
    private const UNREMEMBERED_CODES = [
        'batch_failed', 'duplicate_submission', 'hold_not_found', 'not_found', 'transaction_not_found',
    ];

    /** @param Closure(float): void $sleep */
    public function __construct(
        private readonly Client $client,
        private readonly Transport $transport,
        private readonly int $maxAttempts,
        private readonly Closure $sleep,
    ) {
    }

    /** @throws SekaliException unless the answer is a success */
    public function send(Request $request): Response
    {
        // Whether any attempt so far may have been performed.
        $isInDoubt = false;
        for ($attempt = 1;; $attempt++) {
            try {
                $response = $this->attempt($request);
                if ($response->isSuccess()) {
                    if ($isInDoubt && $request->operation === 'batch') {
                        $this->requireVerdicts($request, $response);
                    }

                    return $response;
                }
                $failure = self::failure($response);
            } catch (NoAnswer $failure) {
                $response = null;
            }

            $isLost = $response === null || $response->status === 408 || $response->status >= 500;
            $isInDoubt = $isInDoubt || $isLost;
            $mayRepeat = $isLost ? $request->isRepeatable() : $response->status === 429;
            $wait = $response?->retryAfter() ?? self::backoff($attempt);
            if (!$mayRepeat || $attempt >= $this->maxAttempts || $wait > self::LONGEST_RETRY_AFTER_SECONDS) {
                throw $this->conclusion($request, $failure, $isInDoubt);
            }
            ($this->sleep)($wait);
        }
    }

    /** @throws NoAnswer */
    private function attempt(Request $request): Response
    {
        $response = $this->transport->send($request);
        if ($response->isSuccess() && !$response->fits($request)) {
            throw self::foreign($response);
        }

        return $response;
    }

    private static function failure(Response $response): Refusal|NoAnswer
    {
        $problem = $response->problem();
        if ($problem === null) {
            return self::foreign($response);
        }
        if ($response->status >= 500) {
            return new NoAnswer("Status $response->status, {$problem['code']}: {$problem['detail']}");
        }

        return Refusal::from($problem);
    }

    private static function foreign(Response $response): NoAnswer
    {
        return new NoAnswer("Status $response->status came from something other than sekali's API.");
    }

    /** Whether sekali keeps the refusal under the request's key, so that a delayed attempt gets it too. */
    public static function isVerdict(Refusal $refusal): bool
    {
        return in_array($refusal->status, self::VERDICT_STATUSES, strict: true)
            && !in_array($refusal->errorCode, self::UNREMEMBERED_CODES, strict: true);
    }

    /** A delayed attempt may yet perform an operation whose refusal is not remembered. */
    private function requireVerdicts(Request $batch, Response $response): void
    {
        foreach ($response->json()['results'] as $result) {
            $refusal = $result['status_code'] >= 400 ? Refusal::from($result['body']) : null;
            if ($refusal !== null && !self::isVerdict($refusal)) {
                throw $this->conclusion($batch, $refusal, isInDoubt: true);
            }
        }
    }

    private function conclusion(Request $request, Throwable $failure, bool $isInDoubt): SekaliException
    {
        $route = "$request->method $request->path";
        $isVerdict = $failure instanceof Refusal && self::isVerdict($failure);
        if ($isInDoubt && !$isVerdict && !$request->isRead()) {
            return new OutcomeUnknown($this->client, $route, $request->idempotencyKey, $failure);
        }
        if ($failure instanceof Refusal) {
            return $failure;
        }

        return new Unavailable("$route failed. Cause: {$failure->getMessage()}", 0, $failure);
    }

    private static function backoff(int $attempt): float
    {
        $longest = min(self::FIRST_WAIT_SECONDS * 2 ** ($attempt - 1), self::LONGEST_WAIT_SECONDS);

        return $longest * random_int(500, 1000) / 1000;
    }
}
