<?php

declare(strict_types=1);

namespace Sekali\Laravel\Testing;

use Closure;
use LogicException;
use PHPUnit\Framework\Assert;
use Sekali\Client;
use Sekali\Http\Json;
use Sekali\Http\NoAnswer;
use Sekali\Http\Request;
use Sekali\Http\Response;
use Sekali\Http\Retries;
use Sekali\Http\Transport;
use Sekali\Laravel\WebhookReceived;
use Sekali\Refusal;

/** Stands in for the server in an app's tests. It keeps balances and idempotency keys, and records what was done. */
final class Fake implements Transport
{
    private readonly FakeLedger $ledger;

    /** @var array<string, Closure(array<string, mixed>): array<string, mixed>> By the client's method. */
    private array $stubs = [];

    /** @var array<string, array{meaning: array<mixed>|null, status_code: int, body: array<string, mixed>}> By key. */
    private array $operations = [];

    /** @var array<string, list<array<string, mixed>>> The params of each write that succeeded, by method. */
    private array $performed = [];

    private bool $losesAnswers = false;

    public function __construct(string $currency)
    {
        $this->ledger = new FakeLedger($currency);
    }

    /** @param array<string, mixed>|Closure(array<string, mixed>): array<string, mixed> $answer */
    public function answer(string $method, array|Closure $answer): self
    {
        $this->stubs[self::known($method)] = is_array($answer) ? fn (): array => $answer : $answer;

        return $this;
    }

    /** @param array<string, mixed> $facts Further fields of the problem. */
    public function refuse(string $method, string $code, int $status = 409, array $facts = []): self
    {
        return $this->answer($method, fn () => throw FakeLedger::refusal($status, $code, $facts));
    }

    /** Writes with a key are performed but not answered, so the app gets `OutcomeUnknown`. */
    public function loseAnswers(bool $loses = true): self
    {
        $this->losesAnswers = $loses;

        return $this;
    }

    /** @param array<string, mixed> $data */
    public function sendWebhook(string $type, array $data, ?string $id = null): void
    {
        $id ??= sprintf('evt_%016x', random_int(1, PHP_INT_MAX));
        (new WebhookReceived($id, $type, FakeLedger::now(), $data))->dispatch();
    }

    /** @param array<string, mixed> $params Fields that it must have had. A replay or a refusal does not count. */
    public function assertPerformed(string $method, array $params = [], int $times = 1): void
    {
        $all = $this->performed[self::known($method)] ?? [];
        $matching = array_filter($all, fn (array $sent): bool => array_intersect_key($sent, $params) == $params);
        Assert::assertCount($times, $matching, "sekali performed $method with: " . Json::encode($all));
    }

    public function assertNothingPerformed(): void
    {
        Assert::assertSame([], $this->performed, 'sekali performed something.');
    }

    public function send(Request $request): Response
    {
        $body = $request->isUpload ? [] : Json::decode($request->body ?? '{}');
        $params = array_filter($body + $request->query, fn (mixed $value): bool => $value !== null);
        $outcome = $request->idempotencyKey === null ? $this->run($request, $params) : $this->once($request, $params);
        if ($this->losesAnswers && $request->idempotencyKey !== null) {
            throw new NoAnswer('The fake lost the answer.');
        }
        $type = $outcome['status_code'] < 300 ? 'application/json' : 'application/problem+json';
        $text = Json::encode($outcome['body']);

        return Response::ofText($outcome['status_code'], $text, ['content-type' => $type], isFake: true);
    }

    /**
     * @param array<string, mixed> $params
     * @return array{status_code: int, body: array<string, mixed>}
     */
    private function once(Request $request, array $params): array
    {
        if (preg_match('/^\P{Cc}{1,255}\z/u', $request->idempotencyKey) !== 1) {
            return self::refused(FakeLedger::refusal(400, 'invalid_request', ['field' => 'Idempotency-Key']));
        }
        $meaning = [$request->path, $params];
        $first = $this->operations[$request->idempotencyKey] ?? null;
        if ($first !== null) {
            $isSame = $first['meaning'] === null || $first['meaning'] == $meaning;

            return $isSame ? $first : self::refused(FakeLedger::refusal(422, 'idempotency_key_reused'));
        }
        $outcome = $this->run($request, $params);
        if ($outcome['status_code'] < 300 || Retries::isVerdict(Refusal::from($outcome['body']))) {
            $this->operations[$request->idempotencyKey] = ['meaning' => $meaning] + $outcome;
        }

        return $outcome;
    }

    /**
     * @param array<string, mixed> $params
     * @return array{status_code: int, body: array<string, mixed>}
     */
    private function run(Request $request, array $params): array
    {
        $method = $request->operation;
        try {
            $body = match (true) {
                isset($this->stubs[$method]) => $this->stubs[$method]($params),
                $method === 'getOperation' => $this->lookUp((string) $request->ids[0]),
                $method === 'cancelOperation' => $this->cancel((string) $request->ids[0]),
                default => $this->ledger->run($request, $params),
            };
        } catch (Refusal $refusal) {
            return self::refused($refusal);
        }
        if ($request->idempotencyKey !== null || (!$request->isRead() && isset($this->stubs[$method]))) {
            $this->performed[$method][] = $params;
        }

        return ['status_code' => 200, 'body' => $body];
    }

    /** @return array<string, mixed> */
    private function lookUp(string $key): array
    {
        $first = $this->operations[$key] ?? throw FakeLedger::refusal(404, 'operation_not_found');

        return ['idempotency_key' => $key, 'status_code' => $first['status_code'], 'body' => $first['body']];
    }

    /** @return array<string, mixed> */
    private function cancel(string $key): array
    {
        if (($this->operations[$key]['status_code'] ?? 404) < 300) {
            throw FakeLedger::refusal(409, 'already_performed');
        }
        $this->operations[$key] = ['meaning' => null] + self::refused(FakeLedger::refusal(409, 'operation_cancelled'));

        return ['status' => 'cancelled', 'idempotency_key' => $key];
    }

    /** @return array{status_code: int, body: array<string, mixed>} */
    private static function refused(Refusal $refusal): array
    {
        return ['status_code' => $refusal->status, 'body' => $refusal->problem];
    }

    /** A misspelt name would otherwise pass for "never performed". */
    private static function known(string $method): string
    {
        if (!in_array($method, get_class_methods(Client::class), strict: true)) {
            throw new LogicException("The client has no method \"$method\".");
        }

        return $method;
    }
}
