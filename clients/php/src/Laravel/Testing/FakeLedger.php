<?php

declare(strict_types=1);

namespace Sekali\Laravel\Testing;

use Illuminate\Support\Carbon;
use LogicException;
use Sekali\Http\Request;
use Sekali\Refusal;

/**
 * Plain wallets in memory. What it does not model, it throws for, so that no test passes on a guess.
 *
 * @internal
 */
final class FakeLedger
{
    private const MAX_AMOUNT = 2 ** 53 - 1;
    private const MODELLED = [
        'user_id', 'from_user_id', 'to_user_id', 'amount', 'currency', 'reference', 'metadata', 'source',
    ];

    /** @var array<string, array<string, list<array<string, mixed>>>> Statements, newest first, by currency and user. */
    private array $statements = [];

    private int $transactions = 0;

    public function __construct(private readonly string $defaultCurrency)
    {
    }

    /** @param array<string, mixed> $facts */
    public static function refusal(int $status, string $code, array $facts = []): Refusal
    {
        return Refusal::from($facts + ['status' => $status, 'code' => $code, 'detail' => "The fake refused: $code."]);
    }

    public static function now(): string
    {
        return Carbon::now('UTC')->format('Y-m-d\TH:i:s.v\Z');
    }

    /**
     * @param array<string, mixed> $params
     * @return array<string, mixed>
     */
    public function run(Request $request, array $params): array
    {
        $advice = "Give it an answer with \$fake->answer('$request->operation', [...]).";
        $isMovement = in_array($request->operation, ['topup', 'charge', 'withdraw', 'transfer'], strict: true);
        $others = array_diff(array_keys($params), $isMovement ? self::MODELLED : ['currency']);
        if ($others !== []) {
            $field = reset($others);
            throw new LogicException("The fake does not model $request->operation with $field. $advice");
        }
        $currency = strtoupper($params['currency'] ?? $this->defaultCurrency);
        if ($isMovement) {
            return $this->move($request, $params, $currency);
        }
        $user = (string) ($request->ids[0] ?? '');

        return match ($request->operation) {
            'openWallet' => $this->open($user, $currency),
            'getWallet' => $this->wallet($user, $currency),
            'listWalletTransactions' => ['data' => $this->statement($user, $currency), 'next_cursor' => null],
            default => throw new LogicException("The fake does not model $request->operation. $advice"),
        };
    }

    /**
     * @param array<string, mixed> $params
     * @return array<string, mixed>
     */
    private function move(Request $request, array $params, string $currency): array
    {
        $digits = (string) ($params['amount'] ?? '');
        if (preg_match('/^0*[1-9]\d*\z/', $digits) !== 1 || $digits > self::MAX_AMOUNT) {
            throw self::refusal(400, 'invalid_request', ['field' => 'amount']);
        }
        // Decoded into arrays, a list and an object with the keys 0, 1, 2 would look alike.
        $metadata = json_decode($request->body)->metadata ?? [];
        if ($metadata !== [] && !is_object($metadata)) {
            throw self::refusal(400, 'invalid_request', ['field' => 'metadata']);
        }
        $amount = (int) $digits;
        $type = $request->operation;
        $user = self::user($params, $type === 'transfer' ? 'from_user_id' : 'user_id');
        $changes = [$user => $type === 'topup' ? $amount : -$amount];
        if ($type === 'topup') {
            $this->open($user, $currency);
        }
        if ($type === 'transfer') {
            $changes[self::user($params, 'to_user_id')] = $amount;
            if (count($changes) === 1) {
                throw self::refusal(400, 'invalid_request', ['field' => 'to_user_id']);
            }
        }
        foreach ($changes as $owner => $change) {
            $available = $this->balance((string) $owner, $currency);
            if ($available + $change < 0) {
                throw self::refusal(402, 'insufficient_funds', compact('available', 'amount', 'currency'));
            }
        }

        $shared = [
            'transaction_id' => sprintf('txn_%016x', ++$this->transactions),
            'currency' => $currency,
            'processed_at' => self::now(),
        ];
        foreach ($changes as $owner => $change) {
            array_unshift($this->statements[$currency][$owner], $shared + [
                'type' => $type,
                'amount' => $change,
                'balance_after' => $this->balance((string) $owner, $currency) + $change,
                'reference' => $params['reference'] ?? null,
                'metadata' => $params['metadata'] ?? null,
                'idempotency_key' => $request->idempotencyKey,
            ]);
        }
        $sides = $type === 'transfer' ? ['from_user_id' => $user, 'to_user_id' => (string) $params['to_user_id']] : [];

        return $shared + $sides + [
            'status' => 'success',
            'user_id' => $user,
            'amount' => $amount,
            'new_balance' => $this->balance($user, $currency),
        ];
    }

    /** @param array<string, mixed> $params */
    private static function user(array $params, string $field): string
    {
        return (string) ($params[$field] ?? throw self::refusal(400, 'invalid_request', ['field' => $field]));
    }

    /** @return array<string, mixed> */
    private function open(string $user, string $currency): array
    {
        $this->statements[$currency][$user] ??= [];

        return $this->wallet($user, $currency);
    }

    /** @return array<string, mixed> */
    private function wallet(string $user, string $currency): array
    {
        return ['user_id' => $user, 'currency' => $currency, 'limits' => [], 'version' => 1]
            + array_fill_keys(['balance', 'available', 'withdrawable'], $this->balance($user, $currency))
            + array_fill_keys(['held', 'promotional', 'debt', 'overdraft_limit', 'commission_bps'], 0)
            + array_fill_keys(['frozen', 'blocked', 'closed'], false);
    }

    private function balance(string $user, string $currency): int
    {
        return $this->statement($user, $currency)[0]['balance_after'] ?? 0;
    }

    /** @return list<array<string, mixed>> */
    private function statement(string $user, string $currency): array
    {
        return $this->statements[$currency][$user]
            ?? throw self::refusal(404, 'wallet_not_found', ['user_id' => $user, 'currency' => $currency]);
    }
}
