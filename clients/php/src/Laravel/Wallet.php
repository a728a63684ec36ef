<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Illuminate\Support\LazyCollection;
use InvalidArgumentException;
use LogicException;
use Sekali\Client;
use Sekali\Http\Json;
use Sekali\OutcomeUnknown;
use Sekali\Refusal;
use Sekali\Refusals\WalletExists;
use Sekali\Refusals\WalletNotFound;
use Sekali\Shapes;
use Sekali\Unavailable;
use Stringable;

/**
 * One holder's money in one currency. Every read asks the server.
 *
 * Amounts and keys are declared `mixed` so that PHP converts nothing: it would round a float, and would turn
 * the `$confirmed` argument of bavix/laravel-wallet into the key "1".
 *
 * @property-read string $balance
 * @property-read int $balanceInt
 *
 * @phpstan-import-type PaymentReceipt from Shapes
 * @phpstan-import-type StatementLine from Shapes
 * @phpstan-import-type WalletView from Shapes
 */
final class Wallet
{
    /** @param string|null $currency Null for the server's default. */
    public function __construct(
        private readonly Client $client,
        public readonly string $userId,
        public readonly ?string $currency = null,
    ) {
    }

    public function __get(string $name): string|int
    {
        return match ($name) {
            'balance' => (string) $this->balance(),
            'balanceInt' => $this->balance(),
            default => throw new LogicException("A wallet has no property \"$name\"."),
        };
    }

    /** Without this, `$wallet->balance ?? 0` would always be 0. */
    public function __isset(string $name): bool
    {
        return in_array($name, ['balance', 'balanceInt'], strict: true);
    }

    public function balance(): int
    {
        return $this->find()['balance'] ?? 0;
    }

    /** Whether that much is withdrawable now. Only `withdraw` itself can promise that it still is. */
    public function canWithdraw(mixed $amount): bool
    {
        return self::amount($amount) <= ($this->find()['withdrawable'] ?? 0);
    }

    /** @return LazyCollection<int, StatementLine> Newest first. */
    public function transactions(): LazyCollection
    {
        return LazyCollection::make(function () {
            if ($this->find() !== null) {
                yield from $this->client->listWalletTransactions($this->userId, $this->inCurrency());
            }
        });
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function deposit(mixed $amount, ?array $meta = null, mixed $idempotencyKey = null): array
    {
        $params = ['user_id' => $this->userId] + $this->movement($amount, $meta);

        return $this->client->topup($params, self::key($idempotencyKey));
    }

    /**
     * Pays money out to the holder.
     *
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function withdraw(mixed $amount, ?array $meta = null, mixed $idempotencyKey = null): array
    {
        $params = ['user_id' => $this->userId] + $this->movement($amount, $meta);
        $key = self::key($idempotencyKey);
        $this->open();

        return $this->client->withdraw($params, $key);
    }

    /**
     * Takes a payment. It counts as revenue, and may spend promotional credit.
     *
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function charge(mixed $amount, ?array $meta = null, mixed $idempotencyKey = null): array
    {
        $params = ['user_id' => $this->userId] + $this->movement($amount, $meta);
        $key = self::key($idempotencyKey);
        $this->open();

        return $this->client->charge($params, $key);
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function transfer(
        WalletHolder|self $wallet,
        mixed $amount,
        ?array $meta = null,
        mixed $idempotencyKey = null,
    ): array {
        $to = $wallet instanceof self ? $wallet : $wallet->getWallet($this->currency);
        $params = ['from_user_id' => $this->userId, 'to_user_id' => $to->userId] + $this->movement($amount, $meta);
        $key = self::key($idempotencyKey);
        [$sent, $received] = [$this->open()['currency'], $to->open()['currency']];
        if ($sent !== $received) {
            throw new InvalidArgumentException("A transfer cannot turn $sent into $received.");
        }

        return $this->client->transfer($params, $key);
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt|null Null if a wallet's balance or controls forbid it. Other errors are thrown.
     */
    public function safeTransfer(
        WalletHolder|self $wallet,
        mixed $amount,
        ?array $meta = null,
        mixed $idempotencyKey = null,
    ): ?array {
        try {
            return $this->transfer($wallet, $amount, $meta, $idempotencyKey);
        } catch (Refusal $refusal) {
            return in_array($refusal->status, [402, 409], strict: true) ? null : throw $refusal;
        }
    }

    /** @return WalletView|null */
    private function find(): ?array
    {
        try {
            return $this->client->getWallet($this->userId, $this->inCurrency());
        } catch (WalletNotFound) {
            return null;
        }
    }

    /**
     * A holder who has never had money has an empty wallet, not a missing one.
     *
     * @return WalletView
     */
    private function open(): array
    {
        try {
            return $this->find() ?? $this->client->openWallet($this->userId, $this->inCurrency(), ifNoneMatch: '*');
        } catch (WalletExists | OutcomeUnknown $error) {
            return $this->find() ?? throw new Unavailable("The wallet of $this->userId was not opened.", 0, $error);
        }
    }

    /** @return array{currency?: string} */
    private function inCurrency(): array
    {
        return $this->currency === null ? [] : ['currency' => $this->currency];
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return array<string, mixed>
     */
    private function movement(mixed $amount, ?array $meta): array
    {
        $metadata = $meta === null ? [] : ['metadata' => $meta];

        return ['amount' => self::amount($amount)] + $metadata + $this->inCurrency();
    }

    private static function amount(mixed $amount): int|string
    {
        $amount = Json::plain($amount, 'amount');
        if (!(is_int($amount) || is_string($amount)) || preg_match('/^\d+\z/', (string) $amount) !== 1) {
            throw new InvalidArgumentException('An amount is an int or a string of digits, and is not negative.');
        }

        return $amount;
    }

    private static function key(mixed $key): string
    {
        if (!is_string($key) && !$key instanceof Stringable) {
            throw new InvalidArgumentException(
                'Pass idempotencyKey: a string, such as a UUID, that you have stored and send again on every retry.'
            );
        }

        return (string) $key;
    }
}
