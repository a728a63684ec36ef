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
        if ($response->isSuccess() && $request->answer === Format::Json && $response->json() === null) {
            throw new NoAnswer("The answer had status $response->status, but was not JSON.");
        }

        return $response;
    }

    private static function failure(Response $response): Refusal|NoAnswer
    {
        $problem = $response->problem();
        if ($problem === null) {
            return new NoAnswer("Status $response->status came from something other than sekali's API.");
        }
        if ($response->status >= 500) {
            return new NoAnswer("Status $response->status, {$problem['code']}: {$problem['detail']}");
        }

        return Refusal::from($problem);
    }

    private function conclusion(Request $request, Throwable $failure, bool $isInDoubt): SekaliException
    {
        $route = "$request->method $request->path";
        // These are decided before the key is read, so they tell nothing of an earlier attempt.
        $isVerdict = $failure instanceof Refusal && !in_array($failure->status, [401, 403, 408, 429], strict: true);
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
