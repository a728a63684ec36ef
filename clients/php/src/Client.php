<?php

declare(strict_types=1);

namespace Sekali;

use Closure;
use Generator;
use InvalidArgumentException;
use Sekali\Http\CurlTransport;
use Sekali\Http\Request;
use Sekali\Http\Response;
use Sekali\Http\Retries;
use Sekali\Http\Transport;
use Sekali\Refusals\AlreadyPerformed;
use Sekali\Refusals\OperationNotFound;
use Sekali\Routes\AllRoutes;
use SensitiveParameter;

/**
 * A sekali server, with a method for each of its routes.
 *
 * @phpstan-import-type EventView from Shapes
 * @phpstan-import-type OperationView from Shapes
 */
final class Client
{
    use AllRoutes;

    private const POLL_SECONDS = 1;

    private Transport $transport;

    private ?string $actor = null;

    /** @var Closure(float): void */
    private Closure $sleep;

    /**
     * @param float $timeout Seconds for each attempt.
     * @param (Closure(float): void)|null $sleep Waits that many seconds. Tests replace it.
     */
    public function __construct(
        string $url,
        #[SensitiveParameter] string $secret,
        float $timeout = 10,
        private readonly int $maxAttempts = 5,
        ?Closure $sleep = null,
    ) {
        if ($maxAttempts < 1) {
            throw new InvalidArgumentException('maxAttempts must be at least 1.');
        }
        $this->transport = new CurlTransport($url, $secret, $timeout);
        $this->sleep = $sleep ?? static fn (float $seconds) => usleep((int) ($seconds * 1_000_000));
    }

    /** A copy whose writes are recorded as this person's. */
    public function withActor(string|int $actor): self
    {
        $copy = clone $this;
        $copy->actor = (string) $actor;

        return $copy;
    }

    /**
     * A copy that sends each attempt through another transport, which may wrap the present one.
     *
     * @param Closure(Transport): Transport $replace
     */
    public function withTransport(Closure $replace): self
    {
        $copy = clone $this;
        $copy->transport = $replace($this->transport);

        return $copy;
    }

    /** @return OperationView|null The key's first answer. Null settles nothing: the request may be on its way. */
    public function lookUp(string $idempotencyKey): ?array
    {
        try {
            return $this->getOperation($idempotencyKey);
        } catch (OperationNotFound) {
            return null;
        }
    }

    /** Returns true if the key's operation will never happen, and false if it already has. */
    public function cancel(string $idempotencyKey): bool
    {
        try {
            $this->cancelOperation($idempotencyKey);
        } catch (AlreadyPerformed) {
            return false;
        }

        return true;
    }

    /**
     * Follows the event feed without end, oldest first.
     *
     * Store a page's `next_cursor` together with what its events made you do, and pass it as `cursor` after a restart.
     *
     * @param array{cursor?: string|null, type?: string, reference?: string, limit?: int} $params
     * @return Generator<int, array{data: list<EventView>, next_cursor: string}>
     */
    public function followEvents(array $params = []): Generator
    {
        $cursor = $params['cursor'] ?? null;
        while (true) {
            $page = $this->listEvents(['order' => 'asc', 'cursor' => $cursor] + $params)->page();
            if ($page['next_cursor'] !== $cursor) {
                $cursor = $page['next_cursor'];
                yield $page;
            }
            if ($page['data'] === []) {
                ($this->sleep)(self::POLL_SECONDS);
            }
        }
    }

    private function send(Request $request): Response
    {
        $retries = new Retries($this, $this->transport, $this->maxAttempts, $this->sleep);

        return $retries->send($request->withActor($this->actor));
    }

    /** @return Pages<mixed> */
    private function pages(Request $request): Pages
    {
        return new Pages(
            fn (?string $cursor): array => $this->send($request->withCursor($cursor))->json(),
            $request->query['cursor'] ?? null,
            alwaysHasCursor: $request->operation === 'listEvents',
        );
    }
}
