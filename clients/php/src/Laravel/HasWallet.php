<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Illuminate\Support\LazyCollection;
use Illuminate\Support\Str;
use LogicException;
use Sekali\Client;
use Sekali\Shapes;

/**
 * Gives an Eloquent model a wallet, with the names that bavix/laravel-wallet uses. `Wallet` describes each method.
 *
 * @property-read string $balance
 * @property-read int $balanceInt
 * @property-read LazyCollection<int, StatementLine> $transactions
 * @property-read Wallet $wallet
 *
 * @phpstan-import-type PaymentReceipt from Shapes
 * @phpstan-import-type StatementLine from Shapes
 */
trait HasWallet
{
    /** The model's `user_id` in sekali, such as `user-7` for a row of `users`. It must never change. */
    public function walletId(): string
    {
        if ($this->getKey() === null) {
            throw new LogicException('A model has no wallet until it is saved, or if its key was not selected.');
        }

        return Str::singular($this->getTable()) . '-' . $this->getKey();
    }

    /** Null for the server's default. */
    public function walletCurrency(): ?string
    {
        return null;
    }

    public function getWallet(?string $currency = null): Wallet
    {
        return new Wallet(app(Client::class), $this->walletId(), $currency ?? $this->walletCurrency());
    }

    public function getWalletAttribute(): Wallet
    {
        return $this->getWallet();
    }

    public function getBalanceAttribute(): string
    {
        return (string) $this->getWallet()->balance();
    }

    public function getBalanceIntAttribute(): int
    {
        return $this->getWallet()->balance();
    }

    /** @return LazyCollection<int, StatementLine> */
    public function transactions(): LazyCollection
    {
        return $this->getWallet()->transactions();
    }

    /** @return LazyCollection<int, StatementLine> */
    public function getTransactionsAttribute(): LazyCollection
    {
        return $this->transactions();
    }

    public function canWithdraw(mixed $amount): bool
    {
        return $this->getWallet()->canWithdraw($amount);
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function deposit(mixed $amount, ?array $meta = null, mixed $idempotencyKey = null): array
    {
        return $this->getWallet()->deposit($amount, $meta, $idempotencyKey);
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function withdraw(mixed $amount, ?array $meta = null, mixed $idempotencyKey = null): array
    {
        return $this->getWallet()->withdraw($amount, $meta, $idempotencyKey);
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function charge(mixed $amount, ?array $meta = null, mixed $idempotencyKey = null): array
    {
        return $this->getWallet()->charge($amount, $meta, $idempotencyKey);
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt
     */
    public function transfer(
        WalletHolder|Wallet $wallet,
        mixed $amount,
        ?array $meta = null,
        mixed $idempotencyKey = null,
    ): array {
        return $this->getWallet()->transfer($wallet, $amount, $meta, $idempotencyKey);
    }

    /**
     * @param array<string, mixed>|null $meta
     * @return PaymentReceipt|null
     */
    public function safeTransfer(
        WalletHolder|Wallet $wallet,
        mixed $amount,
        ?array $meta = null,
        mixed $idempotencyKey = null,
    ): ?array {
        return $this->getWallet()->safeTransfer($wallet, $amount, $meta, $idempotencyKey);
    }
}
